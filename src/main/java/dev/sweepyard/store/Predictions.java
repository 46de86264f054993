package dev.sweepyard.store;

import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.Splits;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Stored predictions, each [rows][outputs] in the order of the split's rows. */
@ApplicationScoped
@Transactional
public class Predictions {
    /** The splits that are predicted. */
    public enum Split {
        VALIDATION,
        TEST;

        public List<Row> rows(Splits splits) {
            return this == TEST ? splits.test() : splits.validation();
        }

        List<Integer> positions(Splits splits) {
            return this == TEST ? splits.testPositions() : splits.validationPositions();
        }
    }

    private final Sql sql;

    Predictions(Sql sql) {
        this.sql = sql;
    }

    public void saveForStage(long stage, Splits splits, Split split, double[][] outputs) {
        save("prediction", stage, splits, split, outputs);
    }

    public void saveForEnsemble(long ensemble, Splits splits, Split split, double[][] outputs) {
        save("ensemble_prediction", ensemble, splits, split, outputs);
    }

    /** For each row, the mean over those of the stages that predicted it. The folds of a trial so give every row once. */
    public double[][] ofStages(List<Long> stages, Split split) {
        record Stored(int position, double[] outputs) {}
        Map<Integer, List<double[]>> byPosition = new TreeMap<>();
        for (long stage : stages) {
            sql.list(
                            Stored.class,
                            "select position, outputs from prediction where stage_id = ? and split = ?",
                            stage,
                            split)
                    .forEach(row -> byPosition
                            .computeIfAbsent(row.position(), position -> new ArrayList<>())
                            .add(row.outputs()));
        }
        return byPosition.values().stream()
                .map(rows -> {
                    double[] mean = new double[rows.get(0).length];
                    rows.forEach(row -> Arrays.setAll(mean, output -> mean[output] + row[output] / rows.size()));
                    return mean;
                })
                .toArray(double[][]::new);
    }

    public double[][] ofEnsemble(long ensemble, Split split) {
        return sql.values(
                        double[].class,
                        "select outputs from ensemble_prediction where ensemble_id = ? and split = ? order by position",
                        ensemble,
                        split)
                .toArray(double[][]::new);
    }

    private void save(String table, long owner, Splits splits, Split split, double[][] outputs) {
        List<Integer> positions = split.positions(splits);
        sql.batch(
                "insert into " + table + " values (?, ?, ?, ?)",
                outputs.length,
                row -> List.of(owner, split, positions.get(row), outputs[row]));
    }
}
