package dev.sweepyard.serving;

import dev.sweepyard.data.Row;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.recipe.Predictor;
import dev.sweepyard.recipe.Submission;
import dev.sweepyard.tensor.Device;
import java.nio.file.Path;
import java.util.List;

/** Predicts with exported folders. The command finds this class by its name. */
public final class FolderLoader implements Predictor.Loader {
    private record Folder(Submission submission, List<Scorer.Member> members, Scorer scorer) implements Predictor {
        @Override
        public double[][] predict(List<Row> rows) {
            return scorer.predict(members, rows, () -> {});
        }

        @Override
        public void close() {
            scorer.close();
        }
    }

    @Override
    public Predictor open(Path folder) {
        Manifest manifest = Manifest.read(folder);
        List<Scorer.Member> members = manifest.members().stream()
                .map(member -> {
                    Path own = folder.resolve(member.folder()).normalize();
                    return new Scorer.Member(
                            member.folder(),
                            member.weight(),
                            () -> new TrainedRun(new ModelFiles(own.toString(), own), List.of(), member.run()));
                })
                .toList();

        return new Folder(
                manifest.submission(), members, new Scorer(Device.current().memory()));
    }
}
