package dev.sweepyard.recipe;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Cells;
import dev.sweepyard.data.Column;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Row;
import dev.sweepyard.data.Table;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the records of one file into rows: numbers those without an id, and wants labels on all or on none. */
final class RowReader {
    private final TaskDefinition task;
    private final Consumer<Row> each;
    private @Nullable Cells first;
    private long position;

    RowReader(TaskDefinition task, Consumer<Row> each) {
        this.task = task;
        this.each = each;
    }

    void read(DataFile file, List<Column> columns) {
        Table.read(file, columns, this::isRow, this::accept);
    }

    /** Where labels are read, they tell a row from a title whose cells could pass for a pair of sentences. */
    private boolean isRow(Cells cells) {
        try {
            boolean labelled = cells.hasColumn(TaskDefinition.LABEL);
            return Row.labelled(List.of(task.row(cells, "", labelled))) == labelled;
        } catch (BadInputException notARow) {
            return false;
        }
    }

    private void accept(Cells cells) {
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
