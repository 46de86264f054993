package dev.sweepyard.tensor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.razorvine.pickle.IObjectConstructor;
import net.razorvine.pickle.Opcodes;
import net.razorvine.pickle.PickleUtils;
import net.razorvine.pickle.Unpickler;

/**
 * Reads the pickles of a state dict, and nothing else. The library's own ways to name a class or set an object's state
 * consult a registry for the whole process and use reflection, so those instructions never reach it. Its input must
 * support marks.
 */
final class WeightsUnpickler extends Unpickler {
    /** The element type of a storage: safetensors' name for it, and its size. */
    record Element(String type, int bytes) {}

    /** A block of elements in the file, or what follows the first {@code skipped} of them. */
    record Storage(String key, Element element, long skipped) {}

    record View(Storage storage, long offset, long[] shape, long[] strides) {}

    /** The pickle names something that is not on the list. */
    static final class Refused extends IOException {
        Refused(String what) {
            super(what);
        }
    }

    private static final int MAX_STRING_BYTES = 1 << 16;
    private static final int MAX_AXES = 8;
    private static final ImmutableMap<String, Element> STORAGES = ImmutableMap.of(
            "torch.FloatStorage", new Element("F32", 4),
            "torch.HalfStorage", new Element("F16", 2),
            "torch.BFloat16Storage", new Element("BF16", 2),
            "torch.DoubleStorage", new Element("F64", 8),
            "torch.LongStorage", new Element("I64", 8),
            "torch.IntStorage", new Element("I32", 4),
            "torch.CharStorage", new Element("I8", 1),
            "torch.ByteStorage", new Element("U8", 1),
            "torch.BoolStorage", new Element("BOOL", 1));
    private static final ImmutableMap<String, IObjectConstructor> FUNCTIONS = ImmutableMap.of(
            "collections.OrderedDict", WeightsUnpickler::dictionary,
            "torch._utils._rebuild_tensor", WeightsUnpickler::view,
            "torch._utils._rebuild_tensor_v2", WeightsUnpickler::view,
            "torch._utils._rebuild_parameter", arguments -> arguments[0]);
    /** The instructions that the library may carry out: they make plain values, or call what is on the list. */
    private static final ImmutableSet<Short> PLAIN = ImmutableSet.of(
            Opcodes.PROTO,
            Opcodes.FRAME,
            Opcodes.STOP,
            Opcodes.MARK,
            Opcodes.BINPUT,
            Opcodes.LONG_BINPUT,
            Opcodes.MEMOIZE,
            Opcodes.BINGET,
            Opcodes.LONG_BINGET,
            Opcodes.NONE,
            Opcodes.NEWTRUE,
            Opcodes.NEWFALSE,
            Opcodes.BINFLOAT,
            Opcodes.BININT,
            Opcodes.BININT1,
            Opcodes.BININT2,
            Opcodes.LONG1,
            Opcodes.BINUNICODE,
            Opcodes.SHORT_BINUNICODE,
            Opcodes.BINSTRING,
            Opcodes.SHORT_BINSTRING,
            Opcodes.EMPTY_TUPLE,
            Opcodes.TUPLE,
            Opcodes.TUPLE1,
            Opcodes.TUPLE2,
            Opcodes.TUPLE3,
            Opcodes.EMPTY_LIST,
            Opcodes.APPEND,
            Opcodes.APPENDS,
            Opcodes.EMPTY_DICT,
            Opcodes.REDUCE,
            Opcodes.BINPERSID);

    private final Map<String, Element> storages = new LinkedHashMap<>();

    /** The element type of each storage that the pickles so far have named, by its key. */
    Map<String, Element> storages() {
        return storages;
    }

    @Override
    protected Object dispatch(short instruction) throws IOException {
        switch (instruction) {
            case Opcodes.GLOBAL -> stack.add(allowed(PickleUtils.readline(input), PickleUtils.readline(input)));
            case Opcodes.STACK_GLOBAL -> {
                String name = (String) stack.pop();
                stack.add(allowed((String) stack.pop(), name));
            }
            // The only state that a state dict has is its modules' version numbers.
            case Opcodes.BUILD -> stack.pop();
            case Opcodes.SETITEM -> setItems(Lists.reverse(Arrays.asList(stack.pop(), stack.pop())));
            case Opcodes.SETITEMS -> setItems(stack.pop_all_since_marker());
            default -> {
                if (!PLAIN.contains(instruction)) {
                    throw new Refused("the pickle instruction 0x" + Integer.toHexString(instruction));
                }
                if (instruction == Opcodes.BINUNICODE || instruction == Opcodes.BINSTRING) {
                    checkStringLength();
                }
                return super.dispatch(instruction);
            }
        }
        return NO_RETURN_VALUE;
    }

    /** ("storage", type, key, device, count), and in legacy files None or (key, offset, count) for a part of it. */
    @Override
    protected Object persistentLoad(Object id) {
        Object[] fields = (Object[]) id;
        long skipped = fields.length > 5 && fields[5] instanceof Object[] part ? whole(part[1]) : 0;
        Storage storage = new Storage((String) fields[2], requireNonNull((Element) fields[1]), skipped);
        storages.putIfAbsent(storage.key(), storage.element());
        return storage;
    }

    /** The library sets aside room for a string before it reads it. */
    private void checkStringLength() throws IOException {
        input.mark(Integer.BYTES);
        int length = PickleUtils.bytes_to_integer(PickleUtils.readbytes(input, Integer.BYTES));
        input.reset();
        if (length < 0 || length > MAX_STRING_BYTES) {
            throw new IOException("a name is too long");
        }
    }

    /** Keys must be strings. Hashing a list that holds itself would never end. */
    @SuppressWarnings("unchecked")
    private void setItems(List<Object> keysAndValues) {
        Map<String, Object> dictionary = (Map<String, Object>) stack.peek();
        Lists.partition(keysAndValues, 2).forEach(item -> dictionary.put((String) item.get(0), item.get(1)));
    }

    private Object allowed(String module, String name) throws IOException {
        String path = module + "." + name;
        Object found = STORAGES.containsKey(path) ? STORAGES.get(path) : FUNCTIONS.get(path);
        if (found == null) {
            if (input.read() < 0) {
                throw new EOFException("the file ends within a name");
            }
            throw new Refused(path.replaceAll("[^\\w.]", "?").substring(0, Math.min(path.length(), 100)));
        }
        return found;
    }

    /** Python 2 passed the items, as a list of two-element lists. Python 3 sets them afterwards. */
    private static Object dictionary(Object[] arguments) {
        Map<String, Object> dictionary = new LinkedHashMap<>();
        for (Object item : arguments.length == 0 ? List.of() : (List<?>) arguments[0]) {
            dictionary.put((String) ((List<?>) item).get(0), ((List<?>) item).get(1));
        }
        return dictionary;
    }

    private static Object view(Object[] arguments) {
        return new View(
                requireNonNull((Storage) arguments[0]),
                whole(arguments[1]),
                wholes(arguments[2]),
                wholes(arguments[3]));
    }

    private static long[] wholes(Object tuple) {
        Object[] values = (Object[]) tuple;
        if (values.length > MAX_AXES) {
            throw new IllegalArgumentException("a tensor has too many axes");
        }
        return Arrays.stream(values).mapToLong(WeightsUnpickler::whole).toArray();
    }

    private static long whole(Object number) {
        long value = number instanceof Integer small ? small : (Long) number;
        if (value < 0) {
            throw new IllegalArgumentException("a size or an offset is negative");
        }
        return value;
    }
}
