package dev.sweepyard.pretraining;

import com.google.common.collect.Lists;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Holdout;
import dev.sweepyard.model.Checkpoint;
import dev.sweepyard.model.PackedBatch;
import dev.sweepyard.model.Pass;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.model.WeightSet;
import dev.sweepyard.recipe.ModelFit;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.tensor.Scope;
import dev.sweepyard.train.RunInputs;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Asks a masked language model what could stand at some positions of its inputs. */
public final class MaskFiller {

    /** An input, and the positions in it to hide. There is at least one. */
    public record Question(Tokens tokens, int[] positions) {}

    private final Checkpoint checkpoint;
    private final RunInputs run;

    /** Refuses a model that could only guess. */
    public MaskFiller(RunInputs run, List<Path> pretraining) {
        this.run = run;
        new ModelFit(run.settings(), run.model().config().limitations()).check();
        this.checkpoint = new Checkpoint(run.model(), pretraining);
        if (!LanguageModel.hasHead(checkpoint, run.model().config())) {
            throw new BadInputException(run.model().name()
                    + " has no masked-LM head to fill in words with. Set tapt_epochs to 1 or more, which trains one.");
        }
    }

    /** [questions][positions][choices]: token ids, likeliest first. */
    public int[][][] fill(List<Question> questions, int maskId, int choices, Runnable checkWanted) {
        int[][][] answers = new int[questions.size()][][];
        List<Cloze> masked = questions.stream()
                .map(question -> {
                    int[] ids = question.tokens().ids().clone();
                    Arrays.stream(question.positions()).forEach(position -> ids[position] = maskId);
                    return new Cloze(new Tokens(ids, question.tokens().segments()), question.positions(), new int[0]);
                })
                .toList();
        Scope.run(() -> {
            LanguageModel model = new LanguageModel(
                    new WeightSet(checkpoint, run.settings().get(TrainingParameters.PRECISION)),
                    run.model().config(),
                    List.of(),
                    0);
            for (List<Integer> batch : PackedBatch.byLength(Lists.transform(masked, Cloze::tokens))) {
                checkWanted.run();
                float[] top = Scope.call(() -> model.logits(Holdout.pick(masked, batch))
                        .whole(Pass.PREDICTION)
                        .topIndices(choices)
                        .toFloats());
                int next = 0;
                for (int question : batch) {
                    answers[question] = new int[questions.get(question).positions().length][choices];
                    for (int[] position : answers[question]) {
                        for (int choice = 0; choice < choices; choice++) {
                            position[choice] = (int) top[next++];
                        }
                    }
                }
            }
        });
        return answers;
    }
}
