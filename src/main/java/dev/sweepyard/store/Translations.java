package dev.sweepyard.store;

import dev.sweepyard.data.Json;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Translations already paid for. The first one of a text stays, so that every worker augments alike. */
@ApplicationScoped
@Transactional
public class Translations {
    private record Entry(String key, String text) {}

    private final Sql sql;

    Translations(Sql sql) {
        this.sql = sql;
    }

    /** Each text that has a translation, with it. */
    public Map<String, String> find(List<String> texts, String source, String target) {
        Map<String, String> byKey = texts.stream()
                .distinct()
                .collect(Collectors.toMap(text -> Json.fingerprint(source, target, text), text -> text));
        return sql
                .list(Entry.class, "select * from translation where key = any (?)", (Object)
                        byKey.keySet().toArray(String[]::new))
                .stream()
                .collect(Collectors.toMap(entry -> byKey.get(entry.key()), Entry::text));
    }

    /** Translates those of the texts that nobody has yet. The lock keeps two workers from paying for the same ones. */
    public Map<String, String> findOrAdd(
            List<String> texts, String source, String target, UnaryOperator<List<String>> translate) {
        sql.lock("translation");
        Map<String, String> known = new HashMap<>(find(texts, source, target));
        List<String> missing =
                texts.stream().filter(text -> !known.containsKey(text)).toList();
        List<String> translated = missing.isEmpty() ? List.of() : translate.apply(missing);
        sql.batch(
                "insert into translation values (?, ?)",
                missing.size(),
                i -> List.of(Json.fingerprint(source, target, missing.get(i)), translated.get(i)));
        IntStream.range(0, missing.size()).forEach(i -> known.put(missing.get(i), translated.get(i)));
        return known;
    }
}
