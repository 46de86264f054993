package dev.sweepyard.cli;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Dialect;
import dev.sweepyard.sweep.FirstSweep;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Write a first sweep file for a data file.")
final class InitCommand implements Callable<Integer> {
    @Parameters(paramLabel = "DATA", description = "Labelled rows of either task.")
    Path data;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            defaultValue = "sweep.yaml",
            description = "Default: ${DEFAULT-VALUE}. It is never overwritten.")
    Path out;

    @Option(names = "--model", description = "Default: klue/roberta-base for Korean, else xlm-roberta-base.")
    @Nullable
    String model;

    @Mixin
    DialectFlags dialect;

    @Override
    public Integer call() throws IOException {
        DataFile rows =
                DataFile.at(data, data.toString(), new Dialect(Dialect.encodingNamed(dialect.encoding), Map.of()));
        Path folder = Files.createDirectories(LocalSweep.folderOf(out)).toRealPath();
        String name = model != null && Files.isDirectory(Path.of(model))
                ? Path.of(model).toRealPath().toString()
                : model;
        try {
            Files.writeString(
                    out,
                    FirstSweep.write(
                            rows,
                            folder.relativize(data.toRealPath()).toString(),
                            Optional.ofNullable(name),
                            dialect.columns),
                    StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new BadInputException(out + " exists. Choose another file with --out.", e);
        }
        Terminal.note("Wrote " + out + ". Next: sweepyard check " + out);
        return 0;
    }
}
