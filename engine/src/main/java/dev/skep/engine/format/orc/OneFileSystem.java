package dev.skep.engine.format.orc;

import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;

/** Hands one open file to the ORC library, which takes only a file system and a path. It never closes the file. */
final class OneFileSystem extends FilterFileSystem {
    private final CheckedFile file;

    OneFileSystem(CheckedFile file) {
        this.file = file;
    }

    @Override
    public FSDataInputStream open(Path path) {
        return new FSDataInputStream(new Input());
    }

    private final class Input extends FSInputStream {
        private long position;

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            int count = read(position, target, offset, length);
            position += Math.max(0, count);
            return count;
        }

        @Override
        public int read(long from, byte[] target, int offset, int length) {
            if (from < 0 || from >= file.length()) {
                return -1;
            }
            int count = (int) Math.min(length, file.length() - from);
            file.read(from, target, offset, count);
            return count;
        }

        @Override
        public void seek(long to) {
            position = to;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public boolean seekToNewSource(long to) {
            return false;
        }
    }
}
