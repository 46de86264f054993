package dev.sweepyard.tensor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.sweepyard.data.BadInputException;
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
import java.util.Set;

/** A safetensors file: an 8-byte length, a JSON header of that length, then the tensors' bytes. */
public final class Safetensors {
    private static final int MAX_HEADER_BYTES = 100_000_000;
    private static final String METADATA = "__metadata__";
    // DJL's codes, which differ from libtorch's. It has none for bf16, which is read as fp16 and then renamed.
    private static final ImmutableMap<DataType, Integer> DJL_TYPES = ImmutableMap.of(
            DataType.FLOAT32, 0, DataType.FLOAT16, 2, DataType.BFLOAT16, 2, DataType.INT32, 4, DataType.INT64, 6);

    private record Entry(String dtype, long[] shape, long[] dataOffsets) {}

    /** A tensor to write, and the type to store it in. */
    public record Stored(Tensor tensor, DataType type) {}

    private final Path file;
    private final long dataStart;
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    public Safetensors(Path file) {
        this.file = file;
        try (InputStream in = Files.newInputStream(file)) {
            byte[] prefix = Arrays.copyOf(in.readNBytes(Long.BYTES), Long.BYTES);
            long length = ByteBuffer.wrap(prefix).order(ByteOrder.LITTLE_ENDIAN).getLong();
            if (length < 2 || length > Math.min(MAX_HEADER_BYTES, Files.size(file) - Long.BYTES)) {
                throw damaged("it has no safetensors header");
            }
            dataStart = Long.BYTES + length;
            for (Map.Entry<String, JsonNode> field :
                    Json.MAPPER.readTree(in.readNBytes((int) length)).properties()) {
                if (!field.getKey().equals(METADATA)) {
                    entries.put(field.getKey(), Json.MAPPER.treeToValue(field.getValue(), Entry.class));
                }
            }
        } catch (JsonProcessingException e) {
            throw damaged("its header is not valid");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Set<String> names() {
        return entries.keySet();
    }

    public boolean hasShape(String name, long... shape) {
        return entries.containsKey(name) && Arrays.equals(entries.get(name).shape(), shape);
    }

    /** A read-only host tensor that maps the file. Copy whatever must outlive the current scope. */
    public Tensor map(String name) {
        Entry entry = requireNonNull(entries.get(name), name);
        DataType type = Arrays.stream(DataType.values())
                .filter(known -> known.storedName().equals(entry.dtype()))
                .findFirst()
                .orElseThrow(() -> damaged(name + " has the unsupported type " + entry.dtype()));
        long start = dataStart + entry.dataOffsets()[0];
        long length = entry.dataOffsets()[1] - entry.dataOffsets()[0];
        try (FileChannel channel = FileChannel.open(file)) {
            // Reading past the end of a mapping would crash the process.
            if (length != Arrays.stream(entry.shape()).reduce(type.bytes(), Math::multiplyExact)
                    || start + length > channel.size()) {
                throw damaged(name + " is cut short");
            }
            ByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, start, length);
            Scope.own(bytes);
            Tensor mapped = new Tensor(Torch.NATIVES.torchFromBlob(
                    bytes, entry.shape(), requireNonNull(DJL_TYPES.get(type)), 0, Torch.hostDevice(), false));
            return type == DataType.BFLOAT16 ? Operator.REINTERPRET.call(mapped, type.code()) : mapped;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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

    private BadInputException damaged(String why) {
        return new BadInputException(file + " cannot be loaded: " + why + ". Download it again.");
    }
}
