package dev.sweepyard.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.TextFile;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads YAML 1.1, or JSON, into fields that remember their lines. */
final class YamlReader extends SafeConstructor {
    private static final int MAX_DEPTH = 20;
    // Counted with aliases expanded, so that a small file cannot stand for a huge one.
    private static final int MAX_VALUES = 200_000;

    // An escaped backslash is matched too, and kept, so that it cannot seem to escape a slash after it.
    private static final Pattern ESCAPED_SLASH = Pattern.compile("(\\\\\\\\)|\\\\(/)");

    private final TextFile file;
    private int values;

    private YamlReader(TextFile file, LoaderOptions options) {
        super(options);
        this.file = file;
    }

    static Field read(TextFile file) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        options.setMaxAliasesForCollections(1000);
        // JSON allows two things that YAML 1.1 does not: tabs between tokens, and an escaped slash.
        String text = file.text().stripLeading().startsWith("{")
                ? ESCAPED_SLASH.matcher(file.text().replace('\t', ' ')).replaceAll("$1$2")
                : file.text();
        try {
            Node root = new Yaml(options).compose(new StringReader(text));
            if (root == null) {
                throw new BadInputException(file.name() + " is empty.");
            }
            return new YamlReader(file, options)
                    .convert(root, "", root.getStartMark().getLine() + 1, 0);
        } catch (MarkedYAMLException e) {
            String context = e.getContext() == null || e.getContextMark() == null
                    ? ""
                    : " (" + e.getContext() + " on line " + (e.getContextMark().getLine() + 1) + ")";
            throw file.error(
                    e.getProblemMark().getLine() + 1L,
                    "this is not valid YAML: " + e.getProblem() + context + "." + invisibleCause(text));
        } catch (YAMLException | IllegalArgumentException e) {
            throw new BadInputException(file.name() + " is not valid YAML: " + e.getMessage(), e);
        }
    }

    /** Text copied from a web page has spaces that YAML takes for letters. */
    private static String invisibleCause(String text) {
        int position = text.indexOf('\u00a0');
        return position < 0
                ? ""
                : " Line " + text.substring(0, position + 1).lines().count()
                        + " has a no-break space. Type a plain one.";
    }

    private Field convert(Node node, String path, int line, int depth) {
        if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
            throw file.error(line, "a sweep file may hold " + MAX_VALUES + " values, nested " + MAX_DEPTH + " deep.");
        }
        Map<String, Field> children = new LinkedHashMap<>();
        if (node instanceof MappingNode mapping) {
            ObjectNode object = Json.MAPPER.createObjectNode();
            for (NodeTuple entry : mapping.getValue()) {
                int keyLine = entry.getKeyNode().getStartMark().getLine() + 1;
                if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                    throw file.error(keyLine, "a key must be plain text.");
                }
                String name = key.getValue();
                Field child =
                        convert(entry.getValueNode(), path.isEmpty() ? name : path + "." + name, keyLine, depth + 1);
                if (children.put(name, child) != null) {
                    throw child.error("this key appears twice. Remove one.");
                }
                object.set(name, child.json());
            }
            return new Field(file, line, path, object, children);
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = Json.MAPPER.createArrayNode();
            for (Node item : sequence.getValue()) {
                Field child = convert(item, path, item.getStartMark().getLine() + 1, depth + 1);
                children.put(String.valueOf(array.size()), child);
                array.add(child.json());
            }
            return new Field(file, line, path, array, children);
        }
        return new Field(file, line, path, scalar((ScalarNode) node), children);
    }

    private JsonNode scalar(ScalarNode node) {
        if (node.getValue().indexOf('\0') >= 0) {
            throw file.error(node.getStartMark().getLine() + 1L, "text may not contain a NUL character.");
        }
        if (node.getTag().equals(Tag.NULL)) {
            return NullNode.instance;
        }
        // A name such as 2027-01-02 stays as it was written.
        return List.of(Tag.INT, Tag.FLOAT, Tag.BOOL).contains(node.getTag())
                ? Json.tree(constructObject(node))
                : TextNode.valueOf(node.getValue());
    }
}
