package hotcore;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;

/** Writes a heap and its descriptions for the tool to lay out. {@code src/dump.rs} has the format. */
final class Dump {
    /** An array of references in a description. */
    private static final class Items {
        /** A class, or the name of a class of records. */
        final Object element;
        final List<Object> values = new ArrayList<>();

        Items(Object element) {
            this.element = element;
        }
    }

    private final HeapScanner heap;
    private final DataOutputStream out;
    /** Records, Items, strings and primitive arrays. A graph's nodes follow it directly. */
    private final List<Object> descriptions = new ArrayList<>();
    private final List<Record> records = new ArrayList<>();
    /** One string or array for each content. */
    private final Map<Object, ImageObject> shared = new HashMap<>();
    /** The fields of each class of records, by the class's name. */
    private final Map<String, Map<String, Record.Member>> shapes = new LinkedHashMap<>();
    private final Set<String> nodeClasses = new HashSet<>();
    /** The number of each Class, and of the name of each description's class. */
    private final Map<Object, Integer> types = new LinkedHashMap<>();
    private final Map<Object, Integer> references = new IdentityHashMap<>();

    private Dump(HeapScanner heap, DataOutputStream out) {
        this.heap = heap;
        this.out = out;
    }

    /** The classes and constants that records name are added to the heap, if they are not in it. */
    static void write(HeapScanner heap, Record program, Path path) throws IOException {
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(path), 1 << 16))) {
            Dump dump = new Dump(heap, out);
            dump.gather(program);
            dump.write(program);
        }
    }

    private void gather(Record program) {
        intern(program, "");
        for (int index = 0; index < records.size(); index++) {
            Record record = records.get(index);
            if (record.nodes != null) {
                descriptions.add(record);
                for (Record node : record.nodes) {
                    node.isNode = true;
                    descriptions.add(intern(node, ""));
                }
                continue;
            }
            Map<String, Record.Member> shape = shapeOf(record.name);
            for (Record.Member member : record.members) {
                Record.Member first = shape.computeIfAbsent(member.name, key -> member);
                require(first.role == member.role && first.descriptor.equals(member.descriptor),
                        "a field is declared in two ways");
                boolean isList = member.role == Record.Role.INPUTS || member.role == Record.Role.SUCCESSORS;
                member.value = isList ? member.value : intern(member.value, member.descriptor);
            }
        }
        for (Record record : records) {
            if (record.isNode) {
                nodeClasses.add(record.name);
            } else if (record.nodes == null) {
                descriptions.add(record);
            }
        }
        require(!heap.rescan(), "the heap gained a class after the analysis had ended");
    }

    private Map<String, Record.Member> shapeOf(String name) {
        return shapes.computeIfAbsent(name, key -> new LinkedHashMap<>());
    }

    /** Notes a field's value, and returns what stands for it. */
    private Object intern(Object value, String descriptor) {
        if (value == null || descriptor.length() == 1) {
            return value;
        } else if (value instanceof ImageObject) {
            heap.addRoot((ImageObject) value);
        } else if (value instanceof Class<?>) {
            heap.addClass((Class<?>) value);
            return Literals.mirror((Class<?>) value);
        } else if (value instanceof Record) {
            if (!((Record) value).isGathered) {
                ((Record) value).isGathered = true;
                records.add((Record) value);
            }
        } else if (value instanceof String) {
            return shared.computeIfAbsent(value, text -> {
                ImageObject string = Literals.newString((String) text);
                descriptions.addAll(List.of(string, string.references[ImageField.named(String.class, "value").index]));
                return string;
            });
        } else if (value instanceof Object[]) {
            return intern(Arrays.asList((Object[]) value), descriptor);
        } else if (value instanceof Collection<?>) {
            String element = descriptor.substring("[L".length(), descriptor.length() - 1).replace('/', '.');
            Items items =
                    new Items(element.startsWith("hotcore.") ? element : javaClass(descriptor).getComponentType());
            ((Collection<?>) value).forEach(item -> items.values.add(intern(item, descriptor.substring(1))));
            if (items.element instanceof String) {
                shapeOf(element);
            } else {
                heap.addClass(javaClass(descriptor));
            }
            descriptions.add(items);
            return items;
        } else {
            ImageObject array = ImageObject.of(HostObjects.constant(value));
            return shared.computeIfAbsent(List.of(array.type, array.elements), key -> {
                descriptions.add(array);
                return array;
            });
        }
        return value;
    }

    private void write(Record program) throws IOException {
        List<Class<?>> classes = ClassOrder.of(heap.classes());
        out.writeInt(classes.size());
        for (Class<?> type : classes) {
            writeClass(type);
            references.put(Literals.mirror(type), references.size() + 1);
            types.put(type, types.size());
        }
        out.writeInt(shapes.size());
        for (Map.Entry<String, Map<String, Record.Member>> shape : shapes.entrySet()) {
            writeText(shape.getKey().replace('.', '/'));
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
        int objects = all.size();
        all.addAll(descriptions);
        int next = references.size() + 1;
        for (Object object : all) {
            if (object instanceof Record) {
                ((Record) object).reference = next++;
            } else {
                references.put(object, next++);
            }
        }
        out.writeInt(objects);
        out.writeInt(all.size() - objects);
        for (Object object : all) {
            writeOutline(object);
        }
        for (Class<?> type : classes) {
            writeFields(null, type);
            writeFields(Literals.mirror(type), Class.class);
        }
        for (Object object : all) {
            writeContents(object);
        }
        writeValue('L', program);
    }

    private void writeClass(Class<?> type) throws IOException {
        out.writeInt(Literals.mirror(type).hash);
        out.writeByte(type.isArray() ? '[' : type.isPrimitive() ? JavaKind.fromJavaClass(type).getTypeChar() : 'L');
        if (type.isArray()) {
            out.writeInt(types.get(type.getComponentType()));
        } else if (!type.isPrimitive()) {
            writeText(Generated.nameOf(type).replace('.', '/'));
            out.writeBoolean(type.isInterface());
            out.writeInt(type.getSuperclass() == null ? -1 : types.get(type.getSuperclass()));
            out.writeInt(type.getInterfaces().length);
            for (Class<?> parent : type.getInterfaces()) {
                out.writeInt(types.get(parent));
            }
            for (List<ImageField> fields : List.of(heap.fieldsOf(type, false), heap.fieldsOf(type, true))) {
                out.writeInt(fields.size());
                for (ImageField field : fields) {
                    writeText(field.getName());
                    writeText(field.descriptor());
                }
            }
        }
    }

    private void writeOutline(Object object) throws IOException {
        out.writeInt(object instanceof ImageObject ? ((ImageObject) object).hash : 0);
        if (object instanceof Record && ((Record) object).nodes != null) {
            out.writeByte('G');
            writeText(((Record) object).name);
            out.writeInt(((Record) object).nodes.size());
        } else if (object instanceof Record) {
            Record record = (Record) object;
            require(record.isNode == nodeClasses.contains(record.name), "a node is referred to, but is in no graph");
            out.writeByte(record.isNode ? 'N' : 'L');
            out.writeInt(types.get(record.name));
        } else if (object instanceof Items) {
            out.writeByte('[');
            out.writeInt(types.get(((Items) object).element));
            out.writeInt(((Items) object).values.size());
        } else if (((ImageObject) object).elementKind != null) {
            out.writeByte('[');
            out.writeInt(types.get(((ImageObject) object).type.getComponentType()));
            out.writeInt(((ImageObject) object).length());
        } else {
            out.writeByte('L');
            out.writeInt(types.get(((ImageObject) object).type));
        }
    }

    private void writeContents(Object object) throws IOException {
        if (object instanceof Record) {
            Record record = (Record) object;
            if (record.nodes == null) {
                for (Record.Member field : shapes.get(record.name).values()) {
                    writeMember(field, record.get(field.name));
                }
            }
        } else if (object instanceof Items) {
            for (Object item : ((Items) object).values) {
                writeValue('L', item);
            }
        } else {
            writeObject((ImageObject) object);
        }
    }

    private void writeObject(ImageObject object) throws IOException {
        if (object.elements != null) {
            out.write(object.elements.array());
        } else if (object.elementKind != null) {
            for (ImageObject element : object.references) {
                writeValue('L', element);
            }
        } else {
            for (Class<?> type = object.type; type != null; type = type.getSuperclass()) {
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

    private void writeFields(ImageObject object, Class<?> holder) throws IOException {
        for (ImageField field : heap.fieldsOf(holder, object == null)) {
            JavaConstant value = field.read(object);
            writeValue(field.descriptor().charAt(0),
                    field.kind.isObject() ? ImageObject.of(value) : (Object) ImageObject.bitsOf(value));
        }
    }

    /** A number is given as its bits. */
    private void writeValue(char code, Object value) throws IOException {
        if (code == 'L' || code == '[') {
            Integer reference = value == null ? Integer.valueOf(0)
                    : value instanceof Record ? Integer.valueOf(((Record) value).reference) : references.get(value);
            if (reference == null) {
                throw new IllegalStateException("a " + value.getClass().getName() + " was never scanned");
            }
            out.writeInt(reference);
            return;
        }
        Number number = value instanceof Number ? (Number) value : Integer.valueOf(Boolean.TRUE.equals(value) ? 1 : 0);
        switch (code) {
            case 'Z': case 'B': out.writeByte(number.intValue()); break;
            case 'C': case 'S': out.writeShort(number.intValue()); break;
            case 'I': case 'F': out.writeInt(number.intValue()); break;
            default: out.writeLong(number.longValue()); break;
        }
    }

    private void writeText(String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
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
