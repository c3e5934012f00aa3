package dev.skep.engine.function;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.error.Suggestions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Finds functions and operators by name, in any case, and chooses their types as Spark's ANSI mode does. */
public final class FunctionRegistry {
    /** Commonest first, since a search loads each family that it passes. */
    private enum Scalars {
        COMPARISON,
        ARITHMETIC,
        DATE_TIME,
        STRING,
        COLLECTION,
        MATH,
        PATTERN,
        GENERAL;

        Family<BoundScalar> load() {
            return switch (this) {
                case COMPARISON -> ComparisonFunctions.FAMILY;
                case ARITHMETIC -> ArithmeticFunctions.FAMILY;
                case DATE_TIME -> DateTimeFunctions.FAMILY;
                case STRING -> StringFunctions.FAMILY;
                case COLLECTION -> CollectionFunctions.FAMILY;
                case MATH -> MathFunctions.FAMILY;
                case PATTERN -> PatternFunctions.FAMILY;
                case GENERAL -> GeneralFunctions.FAMILY;
            };
        }
    }

    private FunctionRegistry() {}

    public static BoundScalar bindScalar(String name, List<Argument> arguments, FunctionContext context) {
        String key = name.toLowerCase(Locale.ROOT);
        for (Scalars family : Scalars.values()) {
            Family.Definition<BoundScalar> definition = family.load().find(key);
            if (definition != null) {
                return definition.bind(arguments, context);
            }
        }
        throw unresolved(name);
    }

    /** {@code count(*)} is {@code count} with no arguments. */
    public static BoundAggregate bindAggregate(String name, List<Argument> arguments, FunctionContext context) {
        Family.Definition<BoundAggregate> definition = AggregateFunctions.FAMILY.find(name.toLowerCase(Locale.ROOT));
        if (definition == null) {
            throw unresolved(name);
        }
        return definition.bind(arguments, context);
    }

    /** An aggregate with WITHIN GROUP. Its accumulator takes the arguments, followed by the order keys. */
    public static BoundAggregate bindOrderedAggregate(
            String name,
            List<Argument> arguments,
            List<Argument> orderKeys,
            List<Boolean> descending,
            List<Boolean> nullsFirst,
            FunctionContext context) {
        throw Condition.UNSUPPORTED_FEATURE.error("WITHIN GROUP is not supported for `" + name + "`.");
    }

    public static boolean isAggregate(String name) {
        return AggregateFunctions.FAMILY.find(name.toLowerCase(Locale.ROOT)) != null;
    }

    /** Every function, in the order of their names. */
    public static List<FunctionDoc> docs() {
        return Stream.concat(
                        Arrays.stream(Scalars.values())
                                .flatMap(family -> family.load().docs()),
                        AggregateFunctions.FAMILY.docs())
                .sorted(Comparator.comparing(FunctionDoc::name))
                .toList();
    }

    public static List<String> names() {
        return docs().stream().map(FunctionDoc::name).toList();
    }

    private static SkepException unresolved(String name) {
        return Condition.UNRESOLVED_ROUTINE.error(
                "There is no function `" + name + "`." + Suggestions.didYouMean(name, names()));
    }
}
