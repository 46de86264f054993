package dev.sweepyard.recipe;

import dev.sweepyard.data.Cells;
import dev.sweepyard.data.Row;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the records of one file into rows: numbers those without an id, and wants labels on all or on none. */
final class RowReader implements Consumer<Cells> {
    private final TaskDefinition task;
    private final Consumer<Row> each;
    private @Nullable Cells first;
    private long position;

    RowReader(TaskDefinition task, Consumer<Row> each) {
        this.task = task;
        this.each = each;
    }

    @Override
    public void accept(Cells cells) {
        first = first == null ? cells : first;
        boolean labelled = first.find(TaskDefinition.LABEL).isPresent();
        if (!labelled && cells.find(TaskDefinition.LABEL).isPresent()) {
            throw first.empty(TaskDefinition.LABEL);
        }
        each.accept(row(task, cells, position++, labelled));
    }

    static Row row(TaskDefinition task, Cells cells, long position, boolean labelled) {
        return task.row(cells, cells.find(TaskDefinition.ID).orElse(String.valueOf(position)), labelled);
    }
}
