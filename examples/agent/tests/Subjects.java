import hotcore.Agent;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;

/** Has the agent describe objects while collections move them; after each, says what Java sees. */
public final class Subjects {
    static class Animal {
        long born = Long.MIN_VALUE + 5;
        String name = "Hedwig caf\u00e9";
        Object food = new int[3];
    }

    static final class Owl extends Animal {
        static int population = 4;
        boolean awake = true;
        byte hoots = -7;
        char mark = 'w';
        short eggs = -300;
        int mice;
        float span = 1.5f;
        double mass = -2.25e100;
        String call = "\u30db\u30fc \ud83e\udd89";
        Object mate;
    }

    private static Instrumentation instrumentation;
    private static volatile Object garbage;
    private static volatile int work;

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    public static void main(String[] arguments) throws Exception {
        Thread quitter = new Thread(() -> Agent.request(new Object()));
        quitter.start();
        quitter.join();
        System.out.println("start");

        Thread churn = new Thread(() -> {
            while (true) {
                garbage = new byte[4096];
            }
        });
        churn.setDaemon(true);
        System.gc(); // So that the owl is still young when it is first described.
        Owl owl = new Owl();
        for (int round = 0; round < 4; round++) {
            owl.mice = round;
            compare(owl, false);
            compare(new long[round], false);
            if (round == 0) {
                churn.start();
            }
        }
        System.gc();
        synchronized (owl) {
            owl.wait(1); // Inflates its lock.
            compare(owl, false);
        }
        Object locked = new Animal();
        System.identityHashCode(locked);
        synchronized (locked) {
            compare(locked, true);
        }
        descend(3);
    }

    /** The signal finds the thread in this method's loop. Its frames beyond that are Java's own. */
    private static void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
            return;
        }
        Agent.request(Thread.currentThread());
        while (Agent.isPending()) {
            for (int step = 0; step < 1000; step++) {
                work++;
            }
        }
        StringBuilder line = new StringBuilder("java");
        StackTraceElement[] frames = new Throwable().getStackTrace();
        for (int index = 1; index < frames.length; index++) {
            line.append(" at " + frames[index]);
        }
        System.out.println(line);
    }

    private static void compare(Object object, boolean isLocked) throws Exception {
        String hash = isLocked ? "unknown" : "" + System.identityHashCode(object);
        if (!Agent.request(object)) {
            System.out.println("refused");
            System.exit(0);
        }
        while (Agent.isPending()) {
            for (int step = 0; step < 1000; step++) {
                work++;
            }
        }
        StringBuilder line = new StringBuilder("java " + object.getClass().getName());
        line.append(" size=" + instrumentation.getObjectSize(object) + " hash=" + hash);
        if (object.getClass().isArray()) {
            line.append(" length=" + Array.getLength(object));
        }
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    line.append(" " + field.getName() + "=" + show(field, field.get(object)));
                }
            }
        }
        byte[] bytes = line.append('\n').toString().getBytes("UTF-8");
        System.out.write(bytes, 0, bytes.length);
        System.out.flush();
    }

    private static Object show(Field field, Object value) {
        if (value instanceof Character) {
            return Integer.valueOf((Character) value);
        } else if (value instanceof String) {
            return "\"" + value + "\"";
        }
        return value == null || field.getType().isPrimitive() ? value : value.getClass().getName();
    }
}
