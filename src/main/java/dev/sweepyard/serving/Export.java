package dev.sweepyard.serving;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.sweepyard.data.Json;
import dev.sweepyard.recipe.Submission;
import dev.sweepyard.train.LibraryInput;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Task;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a run, a TAPT stage or an ensemble as a folder that needs no server. An ensemble's runs are folders within it. */
public record Export(String name, Submission submission, Map<String, Double> metrics, List<Export.Member> members) {
    public record Member(double weight, ModelCard.Origin origin, Supplier<TrainedRun> run) {}

    /** Returns the file. The empty folder holds one run at a time on its way into the zip. */
    public Path writeZip(Path file, Path folder) {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            write(folder, () -> moveInto(zip, folder));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file;
    }

    /** The callback hears whenever the files so far are complete. */
    void write(Path folder, Runnable completed) throws IOException {
        if (members.size() == 1) {
            writeRun(members.get(0), folder);
        } else {
            List<Manifest.Member> written = new ArrayList<>();
            for (Member member : members) {
                String own = "run-" + member.origin().run().run();
                written.add(new Manifest.Member(
                        own, member.weight(), writeRun(member, Files.createDirectory(folder.resolve(own)))));
                completed.run();
            }
            new Manifest(Manifest.FORMAT, submission, written).write(folder);
            Files.writeString(folder.resolve(ModelCard.FILE), ModelCard.ofEnsemble(this, written));
        }
        completed.run();
    }

    private TrainedRun.Description writeRun(Member member, Path folder) throws IOException {
        TrainedRun run = member.run().get();
        ModelWriter model = new ModelWriter(run, folder);
        if (member.origin().run().tapt()) {
            model.writeLanguageModel();
            Files.writeString(folder.resolve(ModelCard.FILE), ModelCard.ofTapt(member.origin(), run));
            return run.description();
        }
        LibraryInput input;
        List<String> differences;
        try (Tokenizers tokenizers = new Tokenizers(1)) {
            RunInputs inputs = run.inputs(tokenizers);
            Task task = run.task(inputs);
            input = task.libraryInput();
            differences = ModelWriter.differencesFromTransformers(inputs, task);
        }
        TrainedRun.Description exported = run.description();
        if (differences.isEmpty()) {
            model.writeClassifier(input);
            exported = exported.withTokenizer(
                    Json.fingerprint(exported.tokenizer(), exported.facts().addedTokens(), input.normalizers()));
        } else {
            model.writeForSweepyardOnly();
        }
        new Manifest(Manifest.FORMAT, submission, List.of(new Manifest.Member(".", 1, exported))).write(folder);
        Files.writeString(
                folder.resolve(ModelCard.FILE), ModelCard.ofRun(member.origin(), run, submission, input, differences));
        return exported;
    }

    private static void moveInto(ZipOutputStream zip, Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                // Weights do not compress, and even at level 0 both ends would pass them through zlib.
                ZipEntry entry = new ZipEntry(folder.relativize(file).toString());
                entry.setMethod(ZipEntry.STORED);
                entry.setSize(Files.size(file));
                entry.setCrc(MoreFiles.asByteSource(file).hash(Hashing.crc32()).padToLong());
                zip.putNextEntry(entry);
                Files.copy(file, zip);
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
