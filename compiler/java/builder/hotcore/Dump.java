package hotcore;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes a heap and its descriptions for the tool to lay out. {@code src/dump.rs} has the format. */
final class Dump {
    private static final Class<?> BUILDER = StringBuilder.class.getSuperclass();
    private static final byte UTF16 = 1;

    /** An array of references in a description. */
    private static final class Items {
        final String descriptor;
        final List<Object> values = new ArrayList<>();

        Items(String descriptor) {
            this.descriptor = descriptor;
        }
    }

    private final HeapScanner heap;
    private final boolean keepsHashes;
    private final DataOutputStream out;
    /** Records, Items, Strings and primitive arrays. A graph's nodes follow it directly. */
    private final List<Object> descriptions = new ArrayList<>();
    private final List<Record> records = new ArrayList<>();
    private final Set<Object> seen = identitySet();
    private final Set<Object> nodes = identitySet();
    private final Set<Object> wideText = identitySet();
    private final Map<String, String> texts = new HashMap<>();
    private final Map<Record.Member, Object> values = new IdentityHashMap<>();
    /** The fields of each class of records, by the class's descriptor. */
    private final Map<String, Map<String, Record.Member>> shapes = new LinkedHashMap<>();
    private final List<String> nodeClasses = new ArrayList<>();
    /** The number of each Class, and of each descriptor of a description's class. */
    private final Map<Object, Integer> types = new LinkedHashMap<>();
    private final Map<Object, Integer> references = new IdentityHashMap<>();

    private Dump(HeapScanner heap, boolean keepsHashes, DataOutputStream out) {
        this.heap = heap;
        this.keepsHashes = keepsHashes;
        this.out = out;
    }

    /** The classes and constants that records name are added to the heap, if they are not in it. */
    static void write(HeapScanner heap, boolean keepsHashes, Record program, Path path) throws IOException {
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(path), 1 << 16))) {
            Dump dump = new Dump(heap, keepsHashes, out);
            dump.gather(program);
            dump.write(program);
        }
    }

    private static Set<Object> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    private void gather(Record program) {
        heap.addClass(String.class);
        heap.addClass(byte[].class);
        intern(program, "");
        for (int index = 0; index < records.size(); index++) {
            Record record = records.get(index);
            if (record.nodes != null) {
                descriptions.add(record);
                for (Record node : record.nodes) {
                    require(nodes.add(node), "a node is listed twice in " + record.name);
                    descriptions.add(intern(node, ""));
                }
                continue;
            }
            Map<String, Record.Member> shape = shapeOf(descriptor(record));
            record.members.forEach((name, member) -> {
                Record.Member first = shape.computeIfAbsent(name, key -> member);
                require(first.role == member.role && first.descriptor.equals(member.descriptor),
                        record.name + "." + name + " is declared in two ways");
                boolean isList = member.role == Record.Role.INPUTS || member.role == Record.Role.SUCCESSORS;
                values.put(member, isList ? member.value : intern(member.value, member.descriptor));
            });
        }
        for (Record record : records) {
            if (nodes.contains(record) && !nodeClasses.contains(descriptor(record))) {
                nodeClasses.add(descriptor(record));
            } else if (record.nodes == null && !nodes.contains(record)) {
                descriptions.add(record);
            }
        }
        require(!heap.rescan(), "the heap gained a class after the analysis had ended");
    }

    private Map<String, Record.Member> shapeOf(String descriptor) {
        return shapes.computeIfAbsent(descriptor, key -> new LinkedHashMap<>());
    }

    /** Notes a field's value, and returns what stands for it. */
    private Object intern(Object value, String descriptor) {
        if (value == null || descriptor.length() == 1) {
            return value;
        } else if (value instanceof Record.Constant) {
            heap.addRoot(((Record.Constant) value).object, "a constant");
            return ((Record.Constant) value).object;
        } else if (value instanceof Class<?>) {
            heap.addClass((Class<?>) value);
        } else if (value instanceof Record) {
            if (seen.add(value)) {
                records.add((Record) value);
            }
        } else if (value instanceof String) {
            return texts.computeIfAbsent((String) value, text -> {
                descriptions.add(text);
                intern(heap.read(text, HeapScanner.field(String.class, "value")), "[B");
                return text;
            });
        } else if (value instanceof Object[]) {
            return intern(Arrays.asList((Object[]) value), descriptor);
        } else if (value instanceof Collection<?>) {
            Items items = new Items(descriptor);
            ((Collection<?>) value).forEach(item -> items.values.add(intern(item, descriptor.substring(1))));
            if (descriptor.startsWith("[Lhotcore/")) {
                shapeOf(descriptor.substring(1));
            } else {
                heap.addClass(javaClass(descriptor));
            }
            descriptions.add(items);
            return items;
        } else if (seen.add(value)) {
            require(value.getClass().isArray(), "a record cannot hold a " + value.getClass().getName());
            heap.addClass(value.getClass());
            descriptions.add(value);
        }
        return value;
    }

    private void write(Record program) throws IOException {
        out.writeInt(heap.classes().size());
        for (Class<?> type : heap.classes()) {
            writeClass(type);
            references.put(type, references.size() + 1);
            types.put(type, types.size());
        }
        out.writeInt(shapes.size());
        for (Map.Entry<String, Map<String, Record.Member>> shape : shapes.entrySet()) {
            writeText(shape.getKey().substring(1, shape.getKey().length() - 1));
            out.writeBoolean(nodeClasses.contains(shape.getKey()));
            out.writeInt(shape.getValue().size());
            for (Map.Entry<String, Record.Member> member : shape.getValue().entrySet()) {
                writeText(member.getKey());
                writeText(member.getValue().descriptor);
                out.writeByte(member.getValue().role.ordinal());
            }
            types.put(shape.getKey(), types.size());
        }
        List<Object> all = new ArrayList<>(heap.objects());
        all.forEach(object -> references.put(object, references.size() + 1));
        for (Object description : descriptions) {
            if (references.putIfAbsent(description, references.size() + 1) == null) {
                all.add(description);
            }
        }
        out.writeInt(heap.objects().size());
        out.writeInt(all.size() - heap.objects().size());
        for (int index = 0; index < all.size(); index++) {
            writeOutline(all.get(index), index < heap.objects().size());
        }
        for (Class<?> type : heap.classes()) {
            writeFields(null, type);
        }
        for (Object object : all) {
            writeContents(object);
        }
        writeValue('L', program);
    }

    private void writeClass(Class<?> type) throws IOException {
        out.writeInt(hashOf(type));
        out.writeByte(descriptor(type).charAt(0));
        if (type.isArray()) {
            out.writeInt(types.get(type.getComponentType()));
        } else if (!type.isPrimitive()) {
            writeText(type.getName().replace('.', '/'));
            out.writeBoolean(type.isInterface());
            out.writeInt(type.getSuperclass() == null ? -1 : types.get(type.getSuperclass()));
            out.writeInt(type.getInterfaces().length);
            for (Class<?> parent : type.getInterfaces()) {
                out.writeInt(types.get(parent));
            }
            for (List<Field> fields : List.of(heap.fieldsOf(type, false), heap.fieldsOf(type, true))) {
                out.writeInt(fields.size());
                for (Field field : fields) {
                    writeText(field.getName());
                    writeText(descriptor(field.getType()));
                }
            }
        }
    }

    private int hashOf(Object object) {
        return keepsHashes ? System.identityHashCode(object) : 0;
    }

    private void writeOutline(Object object, boolean isOfTheHeap) throws IOException {
        out.writeInt(isOfTheHeap ? hashOf(object) : 0);
        if (object instanceof Record && ((Record) object).nodes != null) {
            out.writeByte('G');
            writeText(((Record) object).name);
            out.writeInt(((Record) object).nodes.size());
        } else if (object instanceof Record) {
            boolean isNode = nodes.contains(object);
            require(isNode == nodeClasses.contains(descriptor((Record) object)),
                    "a " + ((Record) object).name + " is referred to, but is in no graph");
            out.writeByte(isNode ? 'N' : 'L');
            out.writeInt(types.get(descriptor((Record) object)));
        } else if (object instanceof Items) {
            String element = ((Items) object).descriptor.substring(1);
            out.writeByte('[');
            out.writeInt(types.get(shapes.containsKey(element) ? element : javaClass(element)));
            out.writeInt(((Items) object).values.size());
        } else if (object.getClass().isArray()) {
            out.writeByte('[');
            out.writeInt(types.get(object.getClass().getComponentType()));
            out.writeInt(Array.getLength(object));
        } else {
            out.writeByte('L');
            out.writeInt(types.get(object.getClass()));
            noteText(object, object instanceof String ? String.class : BUILDER);
        }
    }

    /** The JDK keeps UTF-16 in a byte[] in the host's order. */
    private void noteText(Object object, Class<?> holder) {
        if (holder.isInstance(object) && ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN
                && heap.read(object, HeapScanner.field(holder, "coder")).equals(UTF16)) {
            wideText.add(heap.read(object, HeapScanner.field(holder, "value")));
        }
    }

    private void writeContents(Object object) throws IOException {
        if (object instanceof Record) {
            Record record = (Record) object;
            if (record.nodes == null) {
                for (Map.Entry<String, Record.Member> field : shapes.get(descriptor(record)).entrySet()) {
                    writeMember(field.getValue(), values.get(record.members.get(field.getKey())));
                }
            }
        } else if (object instanceof Items) {
            for (Object item : ((Items) object).values) {
                writeValue('L', item);
            }
        } else if (object instanceof byte[]) {
            byte[] bytes = (byte[]) object;
            int swap = wideText.contains(bytes) ? 1 : 0;
            for (int index = 0; index < bytes.length; index++) {
                out.writeByte(bytes[Math.min(index ^ swap, bytes.length - 1)]);
            }
        } else if (object.getClass().isArray()) {
            char code = descriptor(object.getClass()).charAt(1);
            for (int index = 0, length = Array.getLength(object); index < length; index++) {
                writeValue(code, Array.get(object, index));
            }
        } else {
            for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
                writeFields(object, type);
            }
        }
    }

    private void writeMember(Record.Member declared, Object value) throws IOException {
        if (declared.role == Record.Role.INPUTS || declared.role == Record.Role.SUCCESSORS) {
            List<?> list = value == null ? List.of() : (List<?>) value;
            out.writeInt(list.size());
            for (Object node : list) {
                writeValue('L', node);
            }
        } else {
            writeValue(declared.descriptor.charAt(0), value);
        }
    }

    private void writeFields(Object object, Class<?> holder) throws IOException {
        for (Field field : heap.fieldsOf(holder, object == null)) {
            char code = field.getType().isPrimitive() ? descriptor(field.getType()).charAt(0) : 'L';
            writeValue(code, heap.read(object, field));
        }
    }

    private void writeValue(char code, Object value) throws IOException {
        if (code == 'L' || code == '[') {
            Integer reference = value == null ? Integer.valueOf(0) : references.get(value);
            if (reference == null) {
                throw new IllegalStateException("a " + value.getClass().getName() + " was never scanned");
            }
            out.writeInt(reference);
            return;
        }
        Number number = value instanceof Number ? (Number) value
                : Integer.valueOf(value instanceof Character ? (char) value : Boolean.TRUE.equals(value) ? 1 : 0);
        switch (code) {
            case 'Z': case 'B': out.writeByte(number.intValue()); break;
            case 'C': case 'S': out.writeShort(number.intValue()); break;
            case 'I': out.writeInt(number.intValue()); break;
            case 'J': out.writeLong(number.longValue()); break;
            case 'F': out.writeInt(Float.floatToRawIntBits(number.floatValue())); break;
            default: out.writeLong(Double.doubleToRawLongBits(number.doubleValue())); break;
        }
    }

    private void writeText(String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static final ClassValue<String> DESCRIPTORS = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
            return MethodType.methodType(type).toMethodDescriptorString().substring("()".length());
        }
    };

    private static String descriptor(Class<?> type) {
        return DESCRIPTORS.get(type);
    }

    private static String descriptor(Record record) {
        return "L" + record.name.replace('.', '/') + ";";
    }

    private static Class<?> javaClass(String descriptor) {
        return MethodType.fromMethodDescriptorString("()" + descriptor, null).returnType();
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalStateException(rule);
        }
    }
}
