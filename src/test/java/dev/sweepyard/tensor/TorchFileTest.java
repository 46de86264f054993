package dev.sweepyard.tensor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sweepyard.Folders;
import dev.sweepyard.data.BadInputException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What LayoutParityTest cannot show: files that are odd, damaged or hostile. The pickles are written by hand. */
class TorchFileTest {
    private static final String FLOATS = "(U\7storagectorch\nFloatStorage\nU\0010U\3cpuK\6tQ";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "os\nsystem",
                "builtins\neval",
                "torch\nload",
                "torch.storage\n_load_from_bytes",
                // The pickle library would construct these by itself.
                "decimal\nDecimal",
                "copy_reg\n_reconstructor",
                "builtins\nValueError"
            })
    void onlyListedNamesAreAccepted(String name) throws IOException {
        String[] parts = name.split("\n");
        String byStack = "U%c%sU%c%s\u0093".formatted(parts[0].length(), parts[0], parts[1].length(), parts[1]);
        for (String named : new String[] {"c" + name + "\n", byStack}) {
            assertRefused(archive("}U\1w" + named + "U\0011\u0085Rs"), "more than tensors: " + name.replace('\n', '.'));
        }
        assertRefused(archive("(U\0011i" + name + "\n"), "the pickle instruction 0x69");
    }

    @Test
    void legacyFileHasTheSameListFromItsFirstByte() throws IOException {
        Path file = Files.writeString(folder.resolve("old.bin"), "\u0080\2cos\nsystem\nU\0011\u0085R.", ISO_8859_1);
        assertRefused(file, "more than tensors: os.system");
    }

    @Test
    void hugeStringOrEndlessKeyIsRefusedAtOnce() throws IOException {
        assertRefused(archive("X\u00f0\u00ff\u00ff\u007f"), "cannot be loaded");
        assertRefused(archive("}]q\0h\0aNs"), "cannot be loaded");
    }

    @Test
    void viewsFollowTheirOffsetsAndStrides() throws IOException {
        assertThat(values(tensor(0, "K\2K\3", "K\3K\1"))).containsExactly(0, 1, 2, 3, 4, 5);
        assertThat(values(tensor(0, "K\3K\2", "K\1K\3"))).containsExactly(0, 3, 1, 4, 2, 5);
        assertThat(values(tensor(1, "K\2K\2", "K\0K\4"))).containsExactly(1, 5, 1, 5);
        assertThat(values(tensor(4, "", ""))).containsExactly(4);
    }

    @Test
    void viewMayNotReachBeyondItsStorage() throws IOException {
        assertRefused(archive("}U\1w" + tensor(1, "K\6", "K\1") + "s"), "w is cut short");
        assertRefused(archive("}U\1w" + tensor(0, "K\2", "K\6") + "s"), "w is cut short");
        assertRefused(archive("}U\1w" + tensor(0, "K\2", "J\u00ff\u00ff\u00ff\u00ff") + "s"), "cannot be loaded");
        assertRefused(archive("}U\1w" + tensor(0, "J\0\0\0\177", "K\0") + "s"), "too large a view");
    }

    @Test
    void dictionaryOfPython2IsRead() throws IOException {
        Path file = archive("ccollections\nOrderedDict\n]](U\1w" + tensor(2, "K\1", "K\1") + "ea\u0085R");
        Scope.run(() -> assertThat(TensorFile.open(file).map("w").toFloats()).containsExactly(2));
    }

    @Test
    void unusualFilesAreRefusedWithTheCause() throws IOException {
        String weights = "}U\1w" + tensor(0, "K\1", "K\1") + "s";
        assertRefused(archive("}U\5model" + weights + "s"), "no tensors at its top level");
        assertRefused(archive(weights.replace("Float", "Double")), "has the type F64");
        assertRefused(archive(weights, ZipArchiveEntry.DEFLATED), "has been compressed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip-views", "legacy-views-old-names"})
    void damagedFileIsBadInputAndNoCrash(String layout) throws IOException {
        byte[] whole = Files.readAllBytes(Folders.layout(layout).resolve("pytorch_model.bin"));
        Random random = new Random(1);
        for (int trial = 0; trial < 150; trial++) {
            // Short of the causal mask, which may be last and is never read.
            byte[] cut = Arrays.copyOf(whole, random.nextInt(whole.length - 20));
            assertRefused(Files.write(folder.resolve("cut" + trial), cut), "cannot be loaded");
            byte[] changed = whole.clone();
            changed[random.nextInt(whole.length / 3)] = (byte) random.nextInt();
            Path file = Files.write(folder.resolve("changed" + trial), changed);
            assertThat(catchThrowable(() -> readAll(file)))
                    .matches(thrown -> thrown == null || thrown instanceof BadInputException);
        }
    }

    @Test
    void tensorIsReadInWindowsFromBeyondFourGigabytes() throws IOException {
        Path file = folder.resolve("sparse");
        long start = 5L << 30;
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(start);
            out.write(sixFloats());
        }
        StoredTensor stored = new StoredTensor(file, "w", "F32", start, start + 24, new long[] {6}, new long[] {1});
        Scope.run(() -> assertThat(stored.map(16).toFloats()).containsExactly(0, 1, 2, 3, 4, 5));
    }

    private static String tensor(int offset, String shape, String strides) {
        return "ctorch._utils\n_rebuild_tensor_v2\n(%sK%c(%st(%st\u0089}tR".formatted(FLOATS, offset, shape, strides);
    }

    private float[] values(String tensor) throws IOException {
        Path file = archive("}U\1w" + tensor + "s");
        return Scope.call(() -> TensorFile.open(file).map("w").toFloats());
    }

    private Path archive(String pickle) throws IOException {
        return archive(pickle, ZipArchiveEntry.STORED);
    }

    private Path archive(String pickle, int method) throws IOException {
        Path file = Files.createTempFile(folder, "weights", ".bin");
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(file)) {
            zip.setMethod(method);
            zip.putArchiveEntry(new ZipArchiveEntry("archive/data/0"));
            zip.write(sixFloats());
            zip.closeArchiveEntry();
            zip.putArchiveEntry(new ZipArchiveEntry("archive/data.pkl"));
            zip.write(("\u0080\2" + pickle + ".").getBytes(ISO_8859_1));
            zip.closeArchiveEntry();
        }
        return file;
    }

    private static byte[] sixFloats() {
        ByteBuffer bytes = ByteBuffer.allocate(6 * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(new float[] {0, 1, 2, 3, 4, 5});
        return bytes.array();
    }

    private static void assertRefused(Path file, String cause) {
        assertThatThrownBy(() -> readAll(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    private static void readAll(Path file) {
        Scope.run(() -> {
            TensorFile tensors = TensorFile.open(file);
            tensors.names().forEach(name -> tensors.map(name).copy());
        });
    }
}
