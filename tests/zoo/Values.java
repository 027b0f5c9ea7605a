import java.io.*;
import java.lang.reflect.*;
import java.math.*;
import java.net.*;
import java.time.temporal.ChronoUnit;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/**
 * Holds a specimen of each kind of value, and prints a row for each: its label, how its order
 * counts, and what Java makes of it. Then it waits for the end of its input.
 */
public class Values {
    enum Diet { SEEDS, MICE { }, FISH }
    interface Limits { int[] SIZES = {1, 2}; }
    static class Base { static String inherited = "from above"; int depth = 1; }
    static final class Derived extends Base implements Limits { int depth = 2; Object none; }
    static final class Unused { static final int CONSTANT = 7; static String late = "late".trim(); }
    static final class Broken { static int set = 1, unset = 1 / (set - 1); }
    public static final class Twice { public static String loader = "unnamed"; }

    /** Its own fields have the names of its superclass's. */
    @SuppressWarnings("serial")
    static final class Shadowing extends HashMap<Object, Object> { int size = 99; Object table; }

    static final Map<String, Object> ALL = new LinkedHashMap<>();
    static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out));
    static final String HOSTILE = "\"q\" \\n \\u0041 \\ \n\0\u001b[2J\u2028 \ud83e\udd89 \ud800 \udc00\\";
    static final long[] LONGS = {Long.MIN_VALUE, (1L << 53) + 1, (1L << 53) - 1};
    static final double[] DOUBLES = {Double.NaN, Double.NEGATIVE_INFINITY, 1e300, -0.5};
    static final Derived DERIVED = new Derived();
    static final List<Object> CYCLE = new ArrayList<>(), KEPT = new ArrayList<>();
    static final Map<Integer, String> LARGE = new HashMap<>();

    static void keep(String label, Object specimen) { keep(label, "ordered", specimen, specimen); }

    static void keep(String label, String order, Object specimen, Object printed) {
        ALL.put(label, new Object[] {specimen});
        String text = Arrays.deepToString(new Object[] {printed});
        OUT.println(label + "\t" + order + "\t" + text.substring(1, text.length() - 1));
    }

    static <C extends Collection<Object>> C fill(C collection) {
        Collections.addAll(collection, "owl", "wren", "jay", "kite", "rook");
        return collection;
    }

    static <M extends Map<Object, Object>> M fill(M map) {
        for (int i = 0; i < 40; i++) map.put(i * 37 % 101, "v" + i);
        map.remove(37);
        return map;
    }

    /** Calls a factory that JDK 8 lacks, with the fixed number of arguments. */
    static void keepOf(Class<?> type, Object... arguments) throws Exception {
        Class<?>[] parameters = new Class<?>[arguments.length];
        Arrays.fill(parameters, Object.class);
        Object made = type.getMethod("of", parameters).invoke(null, arguments);
        keep(type.getSimpleName() + "Of" + arguments.length, type == List.class ? "ordered" : "any", made, made);
    }

    static void scalars() {
        Object[] all = {null, "", "plain", true, 'c', (byte) -1, (short) 2, 3, Long.MIN_VALUE, 1.5f, -2.25e100,
            Diet.MICE, String.class, int.class, new StringBuilder("built").append(1), new StringBuffer("buffer"),
            new AtomicInteger(4), new AtomicLong(5), new AtomicBoolean(true), new AtomicReference<>("held"),
            new AtomicIntegerArray(2), new AtomicReferenceArray<>(new String[] {"a", null}),
            Optional.of(6), Optional.empty(), new int[][] {{1, 2}, {}}, new char[] {'a', 'b'},
            BigInteger.ZERO, BigInteger.valueOf(-7).pow(91), BigInteger.ONE.shiftLeft(4096).subtract(BigInteger.ONE)};
        for (int i = 0; i < all.length; i++) keep("scalar" + i, all[i]);
        for (String text : "0 0.00 -12.50 0.000001 1E-7 1.23E+5 1E+1 -98765432109876543210.0123".split(" "))
            keep("decimal" + text, new BigDecimal(text));
        keep("unit", "ordered", ChronoUnit.DAYS, ChronoUnit.DAYS.name());
        LongAdder adder = new LongAdder();
        adder.add(8);
        keep("adder", adder);
    }

    static void sequences() {
        List<Collection<Object>> all = Arrays.asList(new ArrayList<>(), new LinkedList<>(), new Vector<>(),
            new ArrayDeque<>(6), new CopyOnWriteArrayList<>(), new CopyOnWriteArraySet<>(), new HashSet<>(),
            new LinkedHashSet<>(), new TreeSet<>(), new PriorityQueue<>(), new PriorityBlockingQueue<>(),
            new ArrayBlockingQueue<>(6), new LinkedBlockingQueue<>(), new LinkedBlockingDeque<>(),
            new ConcurrentLinkedQueue<>(), new ConcurrentLinkedDeque<>(), new ConcurrentSkipListSet<>(),
            ConcurrentHashMap.newKeySet(), Collections.newSetFromMap(new HashMap<>()));
        for (Collection<Object> it : all) {
            fill(it);
            // This takes a ring round its end.
            for (int i = 0; i < 5 && it instanceof Queue; i++) it.add(((Queue<Object>) it).remove());
            it.remove("jay");
            keep(it.getClass().getSimpleName(), it);
        }
        Object[] views = {Arrays.asList(1, null), Collections.emptyList(), Collections.emptySet(), new ArrayList<>(),
            new HashSet<>(), new TreeSet<>(), new ConcurrentSkipListSet<>(), Collections.singleton(1),
            Collections.singletonList(null), EnumSet.of(Diet.SEEDS, Diet.FISH),
            Collections.unmodifiableList(Collections.synchronizedList(fill(new LinkedList<>()))),
            Collections.checkedSet(fill(new TreeSet<>()), Object.class)};
        for (int i = 0; i < views.length; i++) keep("view" + i, views[i]);
    }

    static void maps() {
        List<Map<Object, Object>> all = Arrays.asList(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(),
            new Hashtable<>(), new Properties(), new ConcurrentHashMap<>(), new ConcurrentSkipListMap<>(),
            new IdentityHashMap<>(), new WeakHashMap<>(), new Shadowing());
        for (Map<Object, Object> it : all) {
            if (it instanceof IdentityHashMap || it instanceof WeakHashMap) it.put(null, null);
            keep(it.getClass().getSimpleName(), fill(it));
        }
        Map<Long, Integer> bins = new HashMap<>(64), concurrent = new ConcurrentHashMap<>(64);
        for (int i = 0; i < 20; i++) bins.put((long) i << 32 | i, i);
        concurrent.putAll(bins);
        keep("treeBins", bins);
        keep("concurrentTreeBins", concurrent);
        Map<Diet, Object> diets = new EnumMap<>(Diet.class);
        diets.put(Diet.FISH, null);
        diets.put(Diet.SEEDS, Arrays.asList(1, 2));
        keep("diets", diets);
        Object[] views = {Collections.emptyMap(), Collections.singletonMap(1, 2), new ConcurrentHashMap<>(),
            Collections.unmodifiableMap(Collections.synchronizedMap(diets))};
        for (int i = 0; i < views.length; i++) keep("mapView" + i, views[i]);
    }

    /** A resize moves the last bins first, and waits here for one that this thread has locked. */
    static void midResize() throws Exception {
        ConcurrentHashMap<Integer, Integer> map = new ConcurrentHashMap<>();
        for (int key : new int[] {0, 1, 2, 7, 23, 8, 9, 25, 12, 15, 31}) map.put(key, -key);
        Thread grower = new Thread(() -> map.put(3, -3));
        grower.setDaemon(true);
        CountDownLatch locked = new CountDownLatch(1);
        Thread holder = new Thread(() -> map.compute(2, (key, value) -> {
            locked.countDown();
            for (;;) java.util.concurrent.locks.LockSupport.park();
        }));
        holder.setDaemon(true);
        holder.start();
        locked.await();
        grower.start();
        while (grower.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        keep("midResize", map);
    }

    public static void main(String[] args) throws Exception {
        scalars();
        sequences();
        maps();
        midResize();
        if (!System.getProperty("java.version").startsWith("1.")) {
            for (Class<?> type : new Class<?>[] {List.class, Set.class, Map.class}) {
                keepOf(type);
                if (type != Map.class) keepOf(type, 1);
                keepOf(type, 1, "b");
                keepOf(type, 1, 2, 3, 4);
            }
        }
        CYCLE.add(Collections.singletonList(CYCLE));
        for (int i = Integer.getInteger("large", 1500); i > 0; i--) LARGE.put(i, "v" + i);
        Collections.addAll(KEPT, Unused.class, Limits.SIZES);
        try { KEPT.add(Broken.set); } catch (ExceptionInInitializerError expected) { KEPT.add(expected); }
        URL[] path = {Values.class.getProtectionDomain().getCodeSource().getLocation()};
        for (String name : new String[] {"first", "second"}) {
            Class<?> twice = Class.forName("Values$Twice", true, new URLClassLoader(path, null));
            Field loader = twice.getField("loader");
            loader.set(null, name);
            KEPT.add(twice);
        }
        OUT.println("READY");
        OUT.flush();
        while (System.in.read() >= 0) { }
    }
}
