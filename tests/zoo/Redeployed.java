import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.net.*;
import java.util.*;

/**
 * Keeps 4,000 old objects, with dead ones of an unloaded class among them, and 4,000 new ones. It needs
 * a collector that does not compact, and ends with its input.
 *
 * One new object's class has the size and the address of the unloaded one. With the property `local`,
 * an object of a class that is loaded last is held only by a frame, through a collection. If the property
 * is `running`, that frame's code is compiled and never rests.
 */
public class Redeployed {
    static final class Kept {}
    static final class Local {}
    public static final class Fresh {}
    public static final class Plugin {}

    static final List<Object> all = new ArrayList<>(10_000), loaded = new ArrayList<>();
    static Object unsafe;
    static Method getInt;
    static int pluginKlass;
    static volatile long turns;

    static Constructor<?> inOwnLoader(String name) throws Exception {
        URL[] path = {Redeployed.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            return loader.loadClass("Redeployed$" + name).getConstructor();
        }
    }

    static int klassOf(Object object) throws Exception {
        return (Integer) getInt.invoke(unsafe, object, 8L);
    }

    static WeakReference<Object> deploy() throws Exception {
        Constructor<?> plugin = inOwnLoader("Plugin");
        // Reflection defines classes of its own once it has been used often.
        for (int i = 0; i < 4000; i++) {
            all.add(new Kept());
            if (i % 400 == 0) all.add(plugin.newInstance());
        }
        pluginKlass = klassOf(all.get(1));
        System.gc();
        for (int i = all.size() - 1; i >= 0; i--) if (!(all.get(i) instanceof Kept)) all.remove(i);
        return new WeakReference<>(plugin.getDeclaringClass());
    }

    /** Loads classes, each with one object, until one has the plug-in's address. */
    static void loadSuccessor() throws Exception {
        for (int attempt = 0; attempt < 14; attempt++) {
            Object fresh = inOwnLoader("Fresh").newInstance();
            all.add(fresh);
            if (klassOf(fresh) == pluginKlass) return;
        }
        throw new AssertionError("no class took the address");
    }

    /** In a frame of its own, since a dead local of main's would leave its object in doubt. */
    static void findUnsafe() throws Exception {
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = field.get(null);
        getInt = field.getType().getMethod("getInt", Object.class, long.class);
    }

    static void spin() {
        Object local = new Local();
        while (turns >= 0) turns++;
        loaded.add(local);
    }

    public static void main(String[] args) throws Exception {
        findUnsafe();
        // Whatever is needed later is loaded before the plug-in.
        klassOf(Arrays.asList(Kept.class, Fresh.class));
        loaded.add(inOwnLoader("Fresh"));

        WeakReference<Object> plugin = deploy();
        for (int cycle = 0; cycle < 3; cycle++) System.gc();
        if (plugin.get() != null) throw new AssertionError("the class is still loaded");
        loadSuccessor();
        while (all.size() < 8000) all.add(new Fresh());
        String holder = System.getProperty("local", "");
        Object local = holder.equals("waiting") ? new Local() : null;
        if (holder.equals("running")) {
            Thread spinner = new Thread(Redeployed::spin);
            spinner.setDaemon(true);
            spinner.start();
            while (turns < 10_000_000) Thread.sleep(10);
        }
        if (!holder.isEmpty()) System.gc();
        // The collection has stopped it at a place that has a map.
        for (long before = turns; before > 0 && turns < before + 1_000_000; ) Thread.sleep(10);
        System.out.println("READY");
        System.in.read();
        loaded.add(local);
    }
}
