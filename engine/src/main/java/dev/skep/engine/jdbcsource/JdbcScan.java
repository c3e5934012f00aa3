package dev.skep.engine.jdbcsource;

import dev.skep.connector.Field;
import dev.skep.connector.Scan;
import dev.skep.connector.ScanRequest;
import dev.skep.connector.Split;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans one query for each range of a table. */
record JdbcScan(Database database, List<Field> declared, ScanRequest request) implements Scan {
    private record Layout(List<SourceColumn> source, List<Where> filters) {}

    @Override
    public List<Split> splits() {
        Layout layout = database.call("read", this::layout);
        List<ValueReader> readers = new ArrayList<>();
        List<String> items = new ArrayList<>();
        for (Field field : request.columns()) {
            SourceColumn column = SourceColumn.named(field.name(), layout.source, database.table());
            ValueReader reader = database.dialect()
                    .reader(field.type(), column, database.scope().zone());
            readers.add(reader.paddedAs(
                    declared.get(Field.indexOf(declared, field.name())).type()));
            items.add(database.dialect().selected(column));
        }
        String select = database.options().select(items.isEmpty() ? "1" : String.join(", ", items));
        List<Where> ranges = Partitioning.ranges(database, layout.source);
        if (ranges.isEmpty()) {
            return List.of(split(select, layout.filters, Optional.empty(), readers));
        }
        Optional<String> snapshot = sharedSnapshot();
        return ranges.stream()
                .map(range -> split(
                        select,
                        Stream.concat(layout.filters.stream(), Stream.of(range)).toList(),
                        snapshot,
                        readers))
                .toList();
    }

    private Layout layout(Link link) throws SQLException {
        List<SourceColumn> source =
                SourceColumn.describe(link, database.options().select("*"));
        if (!database.options().pushDownPredicate || request.filters().isEmpty()) {
            return new Layout(source, List.of());
        }
        PushedFilters pushed =
                new PushedFilters(database, declared, source, database.dialect().binaryCollation(link));
        return new Layout(source, pushed.of(request.filters()));
    }

    private Split split(String select, List<Where> terms, Optional<String> snapshot, List<ValueReader> readers) {
        Where all = Where.joined("AND", terms);
        String sql = terms.isEmpty() ? select : select + "WHERE " + all.sql();
        return builder -> new RowStream(database, sql, all.values(), snapshot, readers, builder);
    }

    /** Its connection is held to the statement's end, since a range may be read late, or again. */
    private Optional<String> sharedSnapshot() {
        try {
            Link holder = database.connect();
            database.scope().onEnd(holder::close);
            Optional<String> snapshot = database.dialect().exportSnapshot(holder);
            holder.unwatch();
            if (snapshot.isEmpty()) {
                holder.close();
            }
            return snapshot;
        } catch (SQLException e) {
            throw database.failure("read", e);
        }
    }
}
