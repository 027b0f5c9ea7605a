import java.io.File;
import java.util.*;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/**
 * Reads HPROF files with VisualVM's library, and prints rows of tab-separated columns.
 *
 * `compare A B` prints a row for each thing of A that B lacks or has otherwise, and then what it has compared.
 * `largest A N` prints the N objects that retain the most, with their bytes, and the objects that are lost without each.
 * `retained A ADDRESS...` prints the bytes that each retains.
 */
public class HeapOracle {
    static void row(Object... columns) {
        StringJoiner row = new StringJoiner("\t");
        for (Object column : columns) row.add(String.valueOf(column));
        System.out.println(row);
    }

    static void row(String label, Instance object, Object detail) {
        String name = object.getJavaClass().getName();
        row(label, "0x" + Long.toHexString(object.getInstanceId()), name, detail);
    }

    static Map<String, String> values(List<FieldValue> fields) {
        Map<String, String> values = new TreeMap<>();
        for (FieldValue it : fields) {
            values.put(it.getField().getDeclaringClass().getName() + "." + it.getField().getName(), it.getValue());
        }
        return values;
    }

    static Object contents(Instance object) {
        if (object instanceof PrimitiveArrayInstance) return new ArrayList<>(((PrimitiveArrayInstance) object).getValues());
        if (!(object instanceof ObjectArrayInstance)) return values(object.getFieldValues());
        List<String> elements = new ArrayList<>();
        for (ArrayItemValue it : ((ObjectArrayInstance) object).getItems()) elements.add(idOf(it.getInstance()));
        return elements;
    }

    static String idOf(Instance object) {
        return object == null ? "null" : Long.toHexString(object.getInstanceId());
    }

    static boolean isReachable(Instance object) {
        return object.isGCRoot() || object.getNearestGCRootPointer() != null;
    }

    static String describe(JavaClass type) {
        JavaClass parent = type.getSuperClass();
        return type.getName() + " " + (parent == null ? 0 : parent.getJavaClassId()) + " " + values(type.getStaticFieldValues());
    }

    /** Each thread's frames, and the objects that each frame holds. */
    static Set<String> stacks(Heap heap) {
        Set<String> rows = new TreeSet<>();
        for (GCRoot root : heap.getGCRoots()) {
            if (root instanceof ThreadObjectGCRoot) {
                StackTraceElement[] frames = ((ThreadObjectGCRoot) root).getStackTrace();
                rows.add("trace " + idOf(root.getInstance()) + " " + Arrays.toString(frames));
            } else if (root instanceof JavaFrameGCRoot) {
                JavaFrameGCRoot local = (JavaFrameGCRoot) root;
                String thread = idOf(local.getThreadGCRoot().getInstance());
                rows.add("local " + thread + " " + local.getFrameNumber() + " " + idOf(root.getInstance()));
            }
        }
        return rows;
    }

    static void compare(Heap first, Heap second) {
        int objects = 0, reachable = 0;
        for (JavaClass type : first.getAllClasses()) {
            JavaClass other = second.getJavaClassByID(type.getJavaClassId());
            if (other == null || !describe(type).equals(describe(other))) {
                row("class", type.getName(), describe(type), other == null ? null : describe(other));
            }
            for (Instance object : type.getInstances()) {
                Instance twin = second.getInstanceByID(object.getInstanceId());
                objects++;
                if (isReachable(object)) reachable++;
                if (twin == null) {
                    row("absent", object, isReachable(object));
                } else if (twin.getJavaClass().getJavaClassId() != type.getJavaClassId() || !contents(twin).equals(contents(object))) {
                    row("differs", object, isReachable(object));
                } else if (isReachable(object) && !isReachable(twin)) {
                    row("lost", object, rootKind(first, object));
                } else if (isReachable(twin) && !isReachable(object)) {
                    row("gained", object, rootKind(second, twin));
                }
            }
        }
        Set<String> stacks = stacks(first), others = stacks(second);
        for (String it : stacks) if (!others.contains(it)) row("stack", it);
        row("compared", objects, reachable, stacks.size());
    }

    static String rootKind(Heap heap, Instance object) {
        while (!object.isGCRoot()) object = object.getNearestGCRootPointer();
        return heap.getGCRoots(object).iterator().next().getKind();
    }

    /** The strong references of each object that has been met, its class among them. */
    static final Map<Long, long[]> TARGETS = new HashMap<>();

    static long[] targets(Heap heap, long id) {
        JavaClass type = heap.getJavaClassByID(id);
        Instance object = heap.getInstanceByID(id);
        List<Value> values = new ArrayList<>();
        if (object instanceof ObjectArrayInstance) values.addAll(((ObjectArrayInstance) object).getItems());
        for (FieldValue it : type != null ? type.getStaticFieldValues() : object.getFieldValues()) {
            Field field = it.getField();
            if (!field.getName().equals("referent") || !field.getDeclaringClass().getName().equals("java.lang.ref.Reference")) values.add(it);
        }
        List<Long> ids = new ArrayList<>(List.of(object.getJavaClass().getJavaClassId()));
        for (Value it : values) {
            Instance target = it instanceof ArrayItemValue ? ((ArrayItemValue) it).getInstance()
                : it instanceof ObjectFieldValue ? ((ObjectFieldValue) it).getInstance() : null;
            if (target != null) ids.add(target.getInstanceId());
        }
        return ids.stream().mapToLong(it -> it).toArray();
    }

    /** How many objects strong references lead to from the roots, when one is taken away. */
    static Set<Long> reachedWithout(Heap heap, long without) {
        Set<Long> seen = new HashSet<>(Set.of(without));
        Deque<Long> pending = new ArrayDeque<>();
        for (GCRoot root : heap.getGCRoots()) {
            if (root.getInstance() != null && seen.add(root.getInstance().getInstanceId())) pending.push(root.getInstance().getInstanceId());
        }
        while (!pending.isEmpty()) {
            for (long it : TARGETS.computeIfAbsent(pending.pop(), id -> targets(heap, id))) if (seen.add(it)) pending.push(it);
        }
        return seen;
    }

    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[1]));
        if (args[0].equals("compare")) {
            compare(heap, HeapFactory.createHeap(new File(args[2])));
        } else if (args[0].equals("largest")) {
            Set<Long> all = reachedWithout(heap, 0);
            for (Instance it : heap.getBiggestObjectsByRetainedSize(Integer.parseInt(args[2]))) {
                Set<Long> rest = reachedWithout(heap, it.getInstanceId());
                StringBuilder lost = new StringBuilder(Long.toHexString(it.getInstanceId()));
                for (long id : all) if (id != 0 && !rest.contains(id)) lost.append(' ').append(Long.toHexString(id));
                row("retains", it, it.getRetainedSize() + "\t" + lost);
            }
        } else {
            for (int i = 2; i < args.length; i++) row(heap.getInstanceByID(Long.decode(args[i])).getRetainedSize());
        }
    }
}
