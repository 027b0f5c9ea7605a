package hotcore;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import jdk.internal.misc.Unsafe;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** The classes that a build makes. The JVM names them by address, so an image has other names for them. */
final class Generated {
    private static final Map<Class<?>, String> NAMES = new HashMap<>();
    private static final Map<Class<?>, Class<?>> HOSTS = new HashMap<>();
    private static final Map<String, Integer> COUNTS = new HashMap<>();
    private static final Map<String, ResolvedJavaMethod> FAILING = new HashMap<>();
    private static final Map<Class<?>, Class<?>> ALLOCATORS = new HashMap<>();

    private Generated() {}

    /** A class's name in an image, as {@code Class.getName} gives it. */
    static String nameOf(Class<?> type) {
        Class<?> element = type;
        while (element.isArray()) {
            element = element.getComponentType();
        }
        String name = NAMES.get(element);
        return name == null ? type.getName() : type.getName().replace(element.getName(), name);
    }

    static boolean is(Class<?> type) {
        return NAMES.containsKey(type);
    }

    /** The class that has a lambda's source, or else the class itself. */
    static Class<?> hostOf(Class<?> type) {
        return HOSTS.getOrDefault(type, type);
    }

    static void addLambda(Class<?> lambda, Class<?> host) {
        String prefix = nameOf(host) + "$$Lambda$";
        NAMES.put(lambda, prefix + COUNTS.merge(prefix, 1, Integer::sum));
        HOSTS.put(lambda, host);
    }

    /** A copy of one of the runtime's classes for {@code subject}, whose native method calls {@code target}. */
    static Class<?> copy(Class<?> template, Class<?> subject, Link target) {
        return copy(template, nameOf(subject), target);
    }

    /** A method of the copy of {@link Allocator} for this class. */
    static ResolvedJavaMethod allocator(Class<?> type, String name) {
        return Graal.method(ALLOCATORS.computeIfAbsent(type,
                key -> copy(Allocator.class, type, new Link.Constant(Literals.mirror(type), null))), name);
    }

    static Class<?> copy(Class<?> template, String subject, Link target) {
        Class<?> copy = define(ClassFiles.bytes(template), subject + "$$" + template.getSimpleName());
        Arrays.stream(Hierarchy.link(copy).getDeclaredMethods()).filter(ResolvedJavaMethod::isNative)
                .forEach(method -> Bindings.addAlias(method, target));
        return copy;
    }

    /** A static method without branches. Its name in an image is {@code hotcore.Generated.NAME}. */
    static ResolvedJavaMethod method(String name, String descriptor, Consumer<MethodVisitor> body) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V1_8, Opcodes.ACC_FINAL, "hotcore/GeneratedMethod", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(Opcodes.ACC_STATIC, name, descriptor, null, null);
        body.accept(code);
        code.visitMaxs(0, 0);
        return Graal.method(define(writer.toByteArray(), Generated.class.getName()), name);
    }

    /** A method that takes and returns the kinds of {@code original}, and only throws. */
    static ResolvedJavaMethod failing(ResolvedJavaMethod original, Link.Failure failure) {
        String descriptor = Arrays.stream(original.getSignature().toParameterKinds(!original.isStatic()))
                .map(Generated::descriptor).collect(Collectors.joining("", "(", ")"))
                + descriptor(original.getSignature().getReturnKind());
        return FAILING.computeIfAbsent(descriptor + failure.message, key -> method("fail", descriptor, code -> {
            code.visitLdcInsn(failure.message);
            code.visitMethodInsn(Opcodes.INVOKESTATIC, "hotcore/Failures", failure.maker.getName(),
                    failure.maker.getSignature().toMethodDescriptor(), false);
            code.visitInsn(Opcodes.ATHROW);
        }));
    }

    static String descriptor(JavaKind kind) {
        return kind.isObject() ? "Ljava/lang/Object;" : String.valueOf(kind.getTypeChar());
    }

    private static Class<?> define(byte[] bytes, String name) {
        Class<?> type = Unsafe.getUnsafe().defineAnonymousClass(Generated.class, bytes, null);
        NAMES.put(type, name);
        return type;
    }
}
