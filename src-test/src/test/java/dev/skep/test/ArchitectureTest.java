package dev.skep.test;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the boundaries that docs/architecture.md draws. */
class ArchitectureTest {
    /** Each may import only those before it. */
    private static final List<String> ROOMS = Stream.of(
                    "error",
                    "config",
                    "type",
                    "vector",
                    "memory",
                    "profile",
                    "storage",
                    "function",
                    "expression",
                    "format",
                    "catalog",
                    "commit",
                    "hive",
                    "jdbcsource",
                    "sql",
                    "plan",
                    "analysis",
                    "optimizer",
                    "exec",
                    "command",
                    "session")
            .map(room -> "dev.skep.engine." + room + "..")
            .toList();

    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.skep.engine", "dev.skep.connector");

    @Test
    void everyEngineClassIsInARoom() {
        classes()
                .that()
                .resideInAPackage("dev.skep.engine..")
                .should()
                .resideInAnyPackage(ROOMS.toArray(String[]::new))
                .check(ENGINE);
    }

    @Test
    void roomsImportOnlyEarlierRooms() {
        for (int i = 1; i < ROOMS.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(ROOMS.subList(0, i).toArray(String[]::new))
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(ROOMS.get(i))
                    .check(ENGINE);
        }
    }

    @Test
    void engineKnowsNothingOfAvaticaOrHttp() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.calcite..",
                        "com.sun.net.httpserver..",
                        "java.net.http..",
                        "org.apache.hc..",
                        "org.apache.http..")
                .check(ENGINE);
    }

    @Test
    void onlyTheJdbcConnectorKnowsSqlException() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.skep.engine.jdbcsource..")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(SQLException.class)
                .check(ENGINE);
    }

    @Test
    void jdbcConnectorUsesOnlyThePublicInterface() {
        classes()
                .that()
                .resideInAPackage("dev.skep.engine.jdbcsource..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.skep.engine.jdbcsource..",
                        "dev.skep.connector..",
                        "java..",
                        "javax.sql..",
                        "com.zaxxer.hikari..",
                        "org.jspecify..",
                        "org.slf4j..")
                .check(ENGINE);
    }

    @Test
    void connectorInterfaceStandsAlone() {
        noClasses()
                .that()
                .resideInAPackage("dev.skep.connector..")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("dev.skep.connector..", "java..", "org.jspecify..")
                .check(ENGINE);
    }

    @Test
    void connectorInterfaceHoldsNoImplementation() {
        classes()
                .that()
                .resideInAPackage("dev.skep.connector..")
                .and()
                .areNotAnonymousClasses()
                .should()
                .beInterfaces()
                .orShould()
                .beRecords()
                .orShould()
                .beEnums()
                .orShould()
                .beAssignableTo(RuntimeException.class)
                .check(ENGINE);
    }
}
