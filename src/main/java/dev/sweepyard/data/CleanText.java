package dev.sweepyard.data;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.function.LongFunction;

/** Text without a byte-order mark and with unified line ends, which editors choose and users do not. */
final class CleanText extends Reader {
    private final Reader decoded;
    private final LongFunction<BadInputException> invalidAtLine;
    private long line = 1;
    private int previous = -1;

    CleanText(InputStream bytes, Charset encoding, LongFunction<BadInputException> invalidAtLine) {
        // No text holds a NUL, so one can stand for invalid bytes. A decoder that throws would not tell their line.
        decoded = new InputStreamReader(
                bytes,
                encoding.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith("\0"));
        this.invalidAtLine = invalidAtLine;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int end = offset;
        while (end == offset && length > 0) {
            int count = decoded.read(buffer, offset, length);
            if (count < 0) {
                return -1;
            }
            for (int i = offset; i < offset + count; i++) {
                char next = buffer[i];
                if (next == '\0') {
                    throw invalidAtLine.apply(line);
                }
                boolean dropped = (next == '\uFEFF' && previous < 0) || (next == '\n' && previous == '\r');
                previous = next;
                if (!dropped) {
                    buffer[end] = next == '\r' ? '\n' : next;
                    line += buffer[end++] == '\n' ? 1 : 0;
                }
            }
        }
        return end - offset;
    }

    @Override
    public void close() throws IOException {
        decoded.close();
    }
}
