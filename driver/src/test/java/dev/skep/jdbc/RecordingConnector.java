package dev.skep.jdbc;

import dev.skep.connector.BatchWrite;
import dev.skep.connector.CommitMessage;
import dev.skep.connector.Connector;
import dev.skep.connector.ConnectorException;
import dev.skep.connector.DataWriter;
import dev.skep.connector.Field;
import dev.skep.connector.RowBatch;
import dev.skep.connector.Table;
import dev.skep.connector.TableDescription;
import dev.skep.connector.WriteRequest;
import dev.skep.connector.WriterFactory;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Notes each call. The option {@code fail} of a write names the call that throws an I/O error or a data error, once. */
public final class RecordingConnector implements Connector {
    static final List<String> CALLS = new CopyOnWriteArrayList<>();

    private record Message(int task, int attempt) implements CommitMessage {
        @Override
        public String toString() {
            return task + "." + attempt;
        }
    }

    @Override
    public String name() {
        return "recording";
    }

    @Override
    public Table open(TableDescription table) {
        return new Table() {
            @Override
            public List<Field> columns() {
                return table.columns();
            }

            @Override
            public BatchWrite newWrite(WriteRequest request) {
                CALLS.add(request.mode() + " " + request.staticPartition());
                return new Write(request.options());
            }
        };
    }

    private record Write(Map<String, String> options) implements BatchWrite {
        @Override
        public WriterFactory writerFactory() {
            return (task, attempt) -> new DataWriter() {
                private final Message self = new Message(task, attempt);

                @Override
                public void write(RowBatch batch) {
                    call("write " + self);
                }

                @Override
                public CommitMessage commit() {
                    call("commit " + self);
                    return self;
                }

                @Override
                public void abort() {
                    call("abort " + self);
                }
            };
        }

        @Override
        public void onTaskCommit(CommitMessage message) {
            call("heard " + message);
        }

        @Override
        public void commit(List<CommitMessage> messages) {
            call("commit " + messages);
        }

        @Override
        public void abort(List<CommitMessage> messages) {
            call("abort " + messages);
        }

        private void call(String call) {
            CALLS.add(call);
            if (call.equals(options.get("fail"))) {
                throw new ConnectorException(
                        "FAILED", "58030", call, options.containsKey("io") ? new IOException(call) : null);
            }
        }
    }
}
