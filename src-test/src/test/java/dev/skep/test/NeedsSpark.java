package dev.skep.test;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs a test only in the Maven profile {@code peers}, and lets it take a {@link SparkPeer} as a parameter. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(named = SparkPeer.HOME, matches = ".+", disabledReason = "Spark runs only with -Ppeers.")
@ExtendWith(SparkPeer.Resolver.class)
@interface NeedsSpark {}
