package dev.sweepyard.tensor;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.tensor.WeightsUnpickler.View;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.razorvine.pickle.Opcodes;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Finds the tensors in a state dict that {@code torch.save} wrote, such as {@code pytorch_model.bin}. */
final class TorchFile {
    private static final int MAX_PICKLE_BYTES = 16 << 20;
    private static final BigInteger LEGACY_MAGIC = new BigInteger("1950a86a20f9469cfc6c", 16);
    private static final String PICKLE = "data.pkl";

    /** The bytes of one storage. */
    private record Extent(long start, long end) {}

    private final Path file;
    private final WeightsUnpickler unpickler = new WeightsUnpickler();
    private final Map<String, Extent> storages = new HashMap<>();

    private TorchFile(Path file) {
        this.file = file;
    }

    static Map<String, StoredTensor> read(Path file) {
        try (CountingInputStream in = new CountingInputStream(bounded(Files.newInputStream(file)))) {
            in.mark(1);
            boolean legacy = in.read() == Opcodes.PROTO;
            in.reset();
            TorchFile reader = new TorchFile(file);
            return reader.locate(legacy ? reader.readLegacy(in) : reader.readZip());
        } catch (WeightsUnpickler.Refused e) {
            throw new BadInputException(
                    "%s is refused, because it holds more than tensors: %s. Save the model with save_pretrained."
                            .formatted(file, e.getMessage()),
                    e);
        } catch (BadInputException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // A damaged pickle shows as a failed cast or an empty stack as often as an early end.
            BadInputException damaged = TensorFile.damaged(file, "it is cut short, or torch.save did not write it");
            damaged.addSuppressed(e);
            throw damaged;
        }
    }

    /** Since PyTorch 1.6: an uncompressed archive of FOLDER/data.pkl and FOLDER/data/KEY. */
    private Object readZip() throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
            List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
            ZipArchiveEntry pickle = entries.stream()
                    .filter(entry -> entry.getName().endsWith("/" + PICKLE))
                    .findFirst()
                    .orElseThrow(() -> new IOException("no " + PICKLE));
            String folder = pickle.getName().substring(0, pickle.getName().length() - PICKLE.length());
            ZipArchiveEntry order = zip.getEntry(folder + "byteorder");
            if (order != null && new String(zip.getInputStream(order).readNBytes(3), US_ASCII).equals("big")) {
                throw new BadInputException(file + " was saved on a big-endian machine. Save it as safetensors.");
            }
            Object state = unpickler.load(bounded(zip.getInputStream(pickle)));
            for (String key : unpickler.storages().keySet()) {
                ZipArchiveEntry entry = requireNonNull(zip.getEntry(folder + "data/" + key));
                if (entry.getMethod() != ZipArchiveEntry.STORED) {
                    throw new BadInputException(
                            file + " has been compressed since it was saved. Save the model with save_pretrained.");
                }
                storages.put(key, new Extent(entry.getDataOffset(), entry.getDataOffset() + entry.getSize()));
            }
            return state;
        }
    }

    /** Five pickles, of which the last lists the storages. Each of those follows as a count and its elements. */
    private Object readLegacy(CountingInputStream in) throws IOException {
        if (!LEGACY_MAGIC.equals(unpickler.load(in))) {
            throw new IOException("no magic number");
        }
        unpickler.load(in); // the format's version, which has never changed
        unpickler.load(in); // the machine that wrote it; the elements are little-endian whichever it was
        Object state = unpickler.load(in);
        List<?> keys = (List<?>) unpickler.load(in);
        long position = in.getCount();
        try (FileChannel channel = FileChannel.open(file)) {
            for (Object key : keys) {
                ByteBuffer count = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
                channel.read(count, position);
                int bytes =
                        requireNonNull(unpickler.storages().get((String) key)).bytes();
                long start = position + Long.BYTES;
                position = Math.addExact(start, Math.multiplyExact(count.flip().getLong(), bytes));
                storages.put((String) key, new Extent(start, position));
            }
        }
        return state;
    }

    private Map<String, StoredTensor> locate(Object state) {
        Map<String, StoredTensor> tensors = new LinkedHashMap<>();
        ((Map<?, ?>) state).forEach((key, value) -> {
            if (key instanceof String name && value instanceof View view) {
                WeightsUnpickler.Storage storage = view.storage();
                Extent extent = requireNonNull(storages.get(storage.key()));
                long skipped = Math.multiplyExact(
                        Math.addExact(storage.skipped(), view.offset()),
                        storage.element().bytes());
                long start = Math.addExact(extent.start(), skipped);
                String type = storage.element().type();
                tensors.put(
                        name, new StoredTensor(file, name, type, start, extent.end(), view.shape(), view.strides()));
            }
        });
        if (tensors.isEmpty()) {
            throw new BadInputException(
                    file + " has no tensors at its top level. Save the model itself, with save_pretrained.");
        }
        return tensors;
    }

    private static InputStream bounded(InputStream in) {
        return new BufferedInputStream(ByteStreams.limit(in, MAX_PICKLE_BYTES));
    }
}
