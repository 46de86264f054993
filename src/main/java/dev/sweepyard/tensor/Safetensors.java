package dev.sweepyard.tensor;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** A safetensors file: an 8-byte length, a JSON header of that length, then the tensors' bytes. */
public final class Safetensors extends TensorFile {
    private static final int MAX_HEADER_BYTES = 100_000_000;
    private static final String METADATA = "__metadata__";

    private record Entry(String dtype, long[] shape, long[] dataOffsets) {
        Entry {
            checkArgument(dtype != null && shape != null && dataOffsets.length == 2 && dataOffsets[0] >= 0);
        }

        StoredTensor locate(Path file, String name, long dataStart) {
            long[] strides = StoredTensor.rowMajorStrides(shape);
            return new StoredTensor(
                    file, name, dtype, dataStart + dataOffsets[0], dataStart + dataOffsets[1], shape, strides);
        }
    }

    /** A tensor to write, and the type to store it in. */
    public record Stored(Tensor tensor, DataType type) {}

    public Safetensors(Path file) {
        super(readHeader(file));
    }

    public static void write(Path file, Map<String, Stored> tensors) {
        Map<String, Entry> header = new LinkedHashMap<>();
        long offset = 0;
        for (Map.Entry<String, Stored> named : tensors.entrySet()) {
            Stored stored = named.getValue();
            long end = offset + stored.tensor().count() * stored.type().bytes();
            header.put(
                    named.getKey(),
                    new Entry(stored.type().storedName(), stored.tensor().shape(), new long[] {offset, end}));
            offset = end;
        }
        String json = Json.write(header);
        byte[] aligned = (json + " ".repeat(Math.floorMod(-json.getBytes(UTF_8).length, Long.BYTES))).getBytes(UTF_8);
        try (FileChannel channel = FileChannel.open(
                file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
            writeAll(
                    channel,
                    ByteBuffer.allocate(Long.BYTES + aligned.length)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putLong(aligned.length)
                            .put(aligned)
                            .flip());
            tensors.values()
                    .forEach(stored -> Scope.run(() ->
                            writeAll(channel, stored.tensor().to(stored.type()).bytes())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void writeAll(FileChannel channel, ByteBuffer bytes) {
        try {
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, StoredTensor> readHeader(Path file) {
        Map<String, StoredTensor> tensors = new LinkedHashMap<>();
        try (InputStream in = Files.newInputStream(file)) {
            byte[] prefix = Arrays.copyOf(in.readNBytes(Long.BYTES), Long.BYTES);
            long length = ByteBuffer.wrap(prefix).order(ByteOrder.LITTLE_ENDIAN).getLong();
            if (length < 2 || length > Math.min(MAX_HEADER_BYTES, Files.size(file) - Long.BYTES)) {
                throw damaged(file, "it has no safetensors header");
            }
            for (Map.Entry<String, JsonNode> field :
                    Json.MAPPER.readTree(in.readNBytes((int) length)).properties()) {
                if (!field.getKey().equals(METADATA)) {
                    Entry entry = Json.MAPPER.treeToValue(field.getValue(), Entry.class);
                    tensors.put(field.getKey(), entry.locate(file, field.getKey(), Long.BYTES + length));
                }
            }
        } catch (JsonProcessingException e) {
            throw damaged(file, "its header is not valid");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return tensors;
    }
}
