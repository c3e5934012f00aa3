package dev.skep.engine.function;

import static dev.skep.connector.DataType.STRING;
import static dev.skep.connector.DataType.TIMESTAMP;

import dev.skep.engine.error.Condition;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.error.Suggestions;
import dev.skep.engine.function.aggregate.AggregateFunctions;
import dev.skep.engine.function.aggregate.OrderedAggregates;
import dev.skep.engine.function.aggregate.StatisticalFunctions;
import dev.skep.engine.function.aggregate.WithinGroup;
import dev.skep.engine.function.collection.ArrayFunctions;
import dev.skep.engine.function.collection.CollectionFunctions;
import dev.skep.engine.function.collection.EmbeddingFunctions;
import dev.skep.engine.function.collection.MapFunctions;
import dev.skep.engine.function.datetime.DateTimeFunctions;
import dev.skep.engine.function.datetime.IntervalFunctions;
import dev.skep.engine.function.datetime.TimestampFunctions;
import dev.skep.engine.function.document.CsvFunctions;
import dev.skep.engine.function.document.JsonFunctions;
import dev.skep.engine.function.hash.CipherFunctions;
import dev.skep.engine.function.hash.HashFunctions;
import dev.skep.engine.function.math.ArithmeticFunctions;
import dev.skep.engine.function.math.BitwiseFunctions;
import dev.skep.engine.function.math.ElementaryFunctions;
import dev.skep.engine.function.math.MathFunctions;
import dev.skep.engine.function.math.RandomFunctions;
import dev.skep.engine.function.string.EncodingFunctions;
import dev.skep.engine.function.string.FormattingFunctions;
import dev.skep.engine.function.string.PatternFunctions;
import dev.skep.engine.function.string.StringFunctions;
import dev.skep.engine.function.string.TextFunctions;
import dev.skep.engine.function.string.UrlFunctions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
        TIMESTAMP,
        ARRAY,
        MAP,
        HASH,
        GENERAL,
        TEXT,
        ELEMENTARY,
        BITWISE,
        INTERVAL,
        JSON,
        FORMATTING,
        ENCODING,
        RANDOM,
        URL,
        CSV,
        CIPHER,
        EMBEDDING;

        Family<BoundScalar> load() {
            return switch (this) {
                case COMPARISON -> ComparisonFunctions.FAMILY;
                case ARITHMETIC -> ArithmeticFunctions.FAMILY;
                case DATE_TIME -> DateTimeFunctions.FAMILY;
                case STRING -> StringFunctions.FAMILY;
                case COLLECTION -> CollectionFunctions.FAMILY;
                case MATH -> MathFunctions.FAMILY;
                case PATTERN -> PatternFunctions.FAMILY;
                case TIMESTAMP -> TimestampFunctions.FAMILY;
                case ARRAY -> ArrayFunctions.FAMILY;
                case MAP -> MapFunctions.FAMILY;
                case HASH -> HashFunctions.FAMILY;
                case GENERAL -> GeneralFunctions.FAMILY;
                case TEXT -> TextFunctions.FAMILY;
                case ELEMENTARY -> ElementaryFunctions.FAMILY;
                case BITWISE -> BitwiseFunctions.FAMILY;
                case INTERVAL -> IntervalFunctions.FAMILY;
                case JSON -> JsonFunctions.FAMILY;
                case FORMATTING -> FormattingFunctions.FAMILY;
                case ENCODING -> EncodingFunctions.FAMILY;
                case RANDOM -> RandomFunctions.FAMILY;
                case URL -> UrlFunctions.FAMILY;
                case CSV -> CsvFunctions.FAMILY;
                case CIPHER -> CipherFunctions.FAMILY;
                case EMBEDDING -> EmbeddingFunctions.FAMILY;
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
        Family.Definition<BoundAggregate> definition = findAggregate(name);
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
        Family.Definition<BoundAggregate> definition = findAggregate(name);
        if (definition == null) {
            throw unresolved(name);
        }
        Invocation call = new Invocation(
                definition.doc().name(),
                Stream.concat(arguments.stream(), orderKeys.stream()).toList(),
                context);
        return OrderedAggregates.bind(call, new WithinGroup(descending, nullsFirst));
    }

    public static boolean isAggregate(String name) {
        return findAggregate(name) != null;
    }

    /** Every function, in the order of their names. */
    public static List<FunctionDoc> docs() {
        return Stream.concat(
                        Arrays.stream(Scalars.values())
                                .flatMap(family -> family.load().docs()),
                        Stream.concat(AggregateFunctions.FAMILY.docs(), StatisticalFunctions.FAMILY.docs()))
                .sorted(Comparator.comparing(FunctionDoc::name))
                .toList();
    }

    public static List<String> names() {
        return docs().stream().map(FunctionDoc::name).toList();
    }

    private static Family.@Nullable Definition<BoundAggregate> findAggregate(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        Family.Definition<BoundAggregate> common = AggregateFunctions.FAMILY.find(key);
        return common != null ? common : StatisticalFunctions.FAMILY.find(key);
    }

    private static SkepException unresolved(String name) {
        if (UnsupportedFunctions.contains(name.toLowerCase(Locale.ROOT))) {
            return Condition.UNSUPPORTED_FEATURE.error("The function `" + name + "` is not supported.");
        }
        return Condition.UNRESOLVED_ROUTINE.error(
                "There is no function `" + name + "`." + Suggestions.didYouMean(name, names()));
    }
}
