package hotcore;

import java.security.AccessControlContext;
import java.security.Permission;
import java.security.PrivilegedAction;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.Properties;

/** System properties, and the security manager that would guard them. An image never has one. */
final class PropertySubstitutions {
    private static final String SYSTEM = "java.lang.System";
    private static final String CONTROLLER = "java.security.AccessController";
    private static final String ACTION = "sun.security.action.GetPropertyAction";

    /** Initialised on the target, since it asks the machine. */
    private static final class Current {
        @Substitute(SYSTEM) static Properties props = initProperties(new Properties());
    }

    private PropertySubstitutions() {}

    @Substitute(SYSTEM)
    static Properties initProperties(Properties all) {
        all.putAll(builtIn());
        String pair;
        for (int index = 0; (pair = Machine.property(index)) != null; index++) {
            all.setProperty(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        return all;
    }

    /** The JDK tunes itself by these alone, so that its initialisers can run during the build. */
    @Substitute(value = ACTION, method = "privilegedGetProperties")
    static Properties builtIn() {
        String[] pairs = {"file.encoding", "UTF-8", "file.separator", "/", "line.separator", "\n",
            "path.separator", ":", "java.version", "11", "java.specification.version", "11",
            "java.class.version", "55.0", "java.vendor", "hotcore", "java.vm.vendor", "hotcore",
            "java.vm.name", "hotcore", "os.name", "hotcore", "os.arch", "sparcv9", "os.version", "0"};
        Properties all = new Properties();
        for (int at = 0; at < pairs.length; at += 2) {
            all.setProperty(pairs[at], pairs[at + 1]);
        }
        return all;
    }

    @Substitute(value = ACTION, method = "privilegedGetProperty")
    static String builtIn(String key, String fallback) {
        return key.equals("file.encoding") ? "UTF-8" : key.equals("line.separator") ? "\n" : fallback;
    }

    @Substitute(value = ACTION, method = "privilegedGetProperty")
    static String builtIn(String key) {
        return builtIn(key, null);
    }

    @Substitute(value = "java.lang.VersionProps", method = "init")
    static void describeJdk() {
        // It would put the version and the vendor of the build's JDK in place of the image's.
    }

    @Substitute("jdk.internal.misc.VM")
    static String getSavedProperty(String key) {
        return builtIn(key);
    }

    @Substitute(value = SYSTEM, method = "getProperty", within = {ACTION, "java.util.concurrent.ThreadLocalRandom"})
    static String jdkProperty(String key) {
        return builtIn(key);
    }

    @Substitute(value = "java.lang.Boolean", method = "getBoolean", within = {"sun.security.action.GetBooleanAction",
        "java.util.Tripwire", "java.util.stream.Tripwire", "java.util.SplittableRandom$1"})
    static boolean jdkFlag(String key) {
        return false;
    }

    @Substitute(SYSTEM)
    static SecurityManager getSecurityManager() {
        return null;
    }

    @Substitute(CONTROLLER)
    static AccessControlContext getContext() {
        return null;
    }

    @Substitute(CONTROLLER)
    static void checkPermission(Permission permission) {
        // All is allowed.
    }

    @Substitute(CONTROLLER)
    static Object doPrivileged(PrivilegedAction<?> action) {
        return action.run();
    }

    @Substitute(CONTROLLER)
    static Object doPrivileged(PrivilegedAction<?> action, AccessControlContext context) {
        return action.run();
    }

    @Substitute(CONTROLLER)
    static Object doPrivileged(PrivilegedExceptionAction<?> action) throws PrivilegedActionException {
        try {
            return action.run();
        } catch (RuntimeException unchecked) {
            throw unchecked;
        } catch (Exception checked) {
            throw new PrivilegedActionException(checked);
        }
    }
}
