package dev.sweepyard.store;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Lists;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.recipe.Submission;
import dev.sweepyard.recipe.Suspect;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.sweep.DataReport;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Uploaded data, named by its content: the same rows are stored once, however their file was saved. */
@ApplicationScoped
public class Datasets {
    /** A stored data set. A sweep file refers to it as {@code dataset:ID}. */
    public record Dataset(String id, String format, String name, int rowCount) {}

    private final Sql sql;
    // Rows never change, and every run of a sweep reads the same ones.
    private final LoadingCache<String, List<Row>> recent =
            CacheBuilder.newBuilder().maximumSize(8).softValues().build(CacheLoader.from(this::load));

    Datasets(Sql sql) {
        this.sql = sql;
    }

    public static String idOf(String format, List<Row> rows) {
        return Json.fingerprint(
                format,
                Lists.partition(rows, 1024).stream().map(Json::fingerprint).toList());
    }

    /** The suspects are asked for only if the rows are new. */
    @Transactional
    public Dataset save(String format, String name, List<Row> rows, Supplier<List<Suspect>> audit) {
        String id = idOf(format, rows);
        if (sql.update("insert into dataset values (?, ?, ?, ?) on conflict do nothing", id, format, name, rows.size())
                == 1) {
            sql.batch("insert into dataset_row values (?, ?, ?, ?, ?, ?)", rows.size(), position -> {
                Row row = rows.get(position);
                return Arrays.asList(id, position, row.id(), row.inputs(), row.label(), row.category());
            });
            List<Suspect> suspects = audit.get();
            sql.batch(
                    "insert into suspect_row values (?, ?, ?)",
                    suspects.size(),
                    i -> List.of(id, suspects.get(i).position(), suspects.get(i).reason()));
        }
        return get(id);
    }

    public Dataset get(String id) {
        return find(id).orElseThrow(() -> new NotFound("data set", id));
    }

    public Optional<Dataset> find(String id) {
        return sql.first(Dataset.class, "select * from dataset where id = ?", id);
    }

    public List<Dataset> list(Page page) {
        return sql.list(Dataset.class, "select * from dataset order by name, id" + page.sql());
    }

    public List<Row> rows(String id) {
        return recent.getUnchecked(id);
    }

    public DataReport report(Sweep sweep) {
        return DataReport.of(Tasks.named(sweep.task), sweep.dataPlan(), this::rows);
    }

    public Submission submission(Sweep sweep, @Nullable Integer decimals) {
        DataPlan data = sweep.dataPlan();
        return Submission.of(
                sweep.task, rows(data.train()), Objects.requireNonNullElse(data.labels(), Labels.NONE), decimals);
    }

    private List<Row> load(String id) {
        return sql.list(
                Row.class,
                "select row_id as id, inputs, label, category from dataset_row where dataset_id = ? order by position",
                id);
    }
}
