package hotcore;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Says which of the JDK's methods lie outside the subset of Java that an image can hold. */
final class Subset {
    /** By the name of a package, a class or a method, what an image lacks for it. The longest name counts. */
    private static final Map<String, String> FEATURES = new HashMap<>();
    private static final String NOTHING = "";
    /** A library may call these, which have substitutes that serve its usual purpose. */
    private static final Map<String, String> FOR_LIBRARIES = Map.of(
            "java.lang.Object.notify", "threads",
            "java.lang.Object.notifyAll", "threads",
            "java.lang.Class.getClassLoader", "class loading",
            "java.lang.invoke", "method handles");
    /** Methods of {@code Class} that need only its {@link ClassFacts}. */
    private static final Set<String> PLAIN = Set.of("asSubclass", "cannotCastMsg", "cast", "getEnumConstants",
            "getPackageName", "getTypeName", "isAnnotation", "isEnum", "isSynthetic", "toString");

    static {
        lacks("threads", "java.lang.Thread.<init>", "java.lang.Thread.start", "java.lang.ThreadGroup.<init>",
                "java.lang.Runtime.addShutdownHook", "java.lang.ref.Cleaner", "java.util.Timer",
                "java.util.concurrent.ForkJoinPool", "java.util.concurrent.ScheduledThreadPoolExecutor",
                "java.util.concurrent.ThreadPoolExecutor");
        lacks("class loading", "java.lang.Class.forName", "java.lang.ClassLoader", "java.lang.Module",
                "java.lang.ModuleLayer", "java.lang.Package", "java.lang.module", "java.util.ServiceLoader",
                "jdk.internal.loader", "jdk.internal.module");
        lacks("reflection", "java.lang.Class", "java.lang.reflect", "java.lang.StackWalker", "jdk.internal.reflect",
                "sun.reflect", "java.io.ObjectInputStream", "java.io.ObjectOutputStream", "java.io.ObjectStreamClass");
        lacks("method handles", "java.lang.invoke");
        lacks("files", "java.io.Console", "java.io.File", "java.io.FileDescriptor", "java.io.FileInputStream",
                "java.io.FileOutputStream", "java.io.RandomAccessFile", "java.nio.channels", "java.nio.file",
                "java.util.jar.JarFile", "java.util.zip.ZipFile", "sun.nio.ch", "sun.nio.fs");
        lacks("network", "java.net");
        lacks("processes", "java.lang.ProcessBuilder", "java.lang.ProcessHandle", "java.lang.Runtime.exec");
        lacks("native libraries", "java.lang.Runtime.load", "java.lang.Runtime.loadLibrary", "java.lang.System.load",
                "java.lang.System.loadLibrary");
        lacks("security manager or providers", "java.lang.SecurityManager", "java.lang.System.setSecurityManager",
                "java.security.Policy", "java.security.Security", "sun.security.jca", "sun.security.provider");
        lacks("direct buffers: use ByteBuffer.allocate", "java.nio.ByteBuffer.allocateDirect");
        lacks(NOTHING, "java.lang.reflect.Array", "java.lang.reflect.Modifier", "java.lang.invoke.VarForm",
                "java.lang.invoke.VarHandle", "java.lang.invoke.MethodHandleStatics", "java.net.IDN", "java.net.URI",
                "java.net.URLDecoder", "java.net.URLEncoder", "java.nio.file.attribute.FileTime");
        List.of("ByteArrayAccess", "DigestBase", "MD2", "MD5", "SHA", "SHA2", "SHA3", "SHA5")
                .forEach(digest -> lacks(NOTHING, "sun.security.provider." + digest));
        PLAIN.forEach(method -> lacks(NOTHING, "java.lang.Class." + method));
    }

    private Subset() {}

    private static void lacks(String feature, String... names) {
        List.of(names).forEach(name -> FEATURES.put(name, feature));
    }

    /** Why a call of this method cannot work, or null if it can. {@code isOwn} says that the program makes it. */
    static String objection(ResolvedJavaMethod method, boolean isOwn) {
        Class<?> holder = Graal.holder(method);
        if (!Graal.isJdk(holder)) {
            return null;
        }
        String feature = isOwn ? find(FOR_LIBRARIES, holder, method.getName()) : null;
        if (feature == null && (Bindings.isSupplied(method) || !Bindings.resolve(method).equals(method))) {
            return null;
        }
        feature = feature != null ? feature : find(FEATURES, holder, method.getName());
        return feature != null ? sentence(holder, method.getName(), feature)
                : method.isNative() ? Graal.nameOf(method) + " is a native method of the JDK with no binding" : null;
    }

    /** For a static field of a class that is {@link #excludes excluded}. */
    static String objection(ImageField field) {
        return sentence(field.holder, field.getName(), find(FEATURES, field.holder, field.getName()));
    }

    /** For a call of a method handle. */
    static String objection(Class<?> holder, String method) {
        return sentence(holder, method, find(FOR_LIBRARIES, holder, method));
    }

    /** Whether an image can hold no object of the class, nor its static fields. */
    static boolean excludes(Class<?> type) {
        return Graal.isJdk(type) && find(FEATURES, type, "<init>") != null && type != Thread.class
                && type != ThreadGroup.class;
    }

    /** Whether a call can only get to the JDK's code with a receiver that no image can have. */
    static boolean needsExcludedObject(ResolvedJavaMethod method) {
        Class<?> holder = Graal.holder(method);
        return !method.isStatic() && !method.isConstructor() && holder != Class.class && excludes(holder);
    }

    private static String sentence(Class<?> holder, String member, String feature) {
        String name = member.equals("<init>") ? "new " + holder.getName() : holder.getName() + "." + member;
        return name + " is outside the subset, which has no " + feature;
    }

    /** Exceptions and enums are plain wherever they are declared. */
    private static String find(Map<String, String> table, Class<?> holder, String member) {
        if (Throwable.class.isAssignableFrom(holder) || holder.isEnum()) {
            return null;
        }
        String outermost = Hierarchy.outermost(holder);
        // The classes of handles are VarHandleInts, VarHandleLongs and so on.
        String type = outermost.startsWith("java.lang.invoke.VarHandle") ? "java.lang.invoke.VarHandle" : outermost;
        String name = holder.getName().equals(type) ? type + "." + member : type;
        while (!table.containsKey(name) && name.contains(".")) {
            name = name.substring(0, name.lastIndexOf('.'));
        }
        String feature = table.get(name);
        return NOTHING.equals(feature) ? null : feature;
    }
}
