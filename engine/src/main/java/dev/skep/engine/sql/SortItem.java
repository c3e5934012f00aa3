package dev.skep.engine.sql;

public record SortItem(Expr value, boolean descending, boolean nullsFirst) {}
