package hotcore;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.Signature;

/**
 * The fields that the JDK reaches through {@code Unsafe} and {@code VarHandle}. Their offsets are only
 * numbers that the build gives out, below zero, and each access with one becomes a plain one.
 */
final class Variables {
    private static final List<ImageField> FIELDS = new ArrayList<>();
    private static final Map<List<Object>, ResolvedJavaMethod> ACCESSORS = new HashMap<>();

    private Variables() {}

    static long offsetOf(ImageField field) {
        if (!FIELDS.contains(field)) {
            FIELDS.add(field);
        }
        return Long.BYTES * (-1L - FIELDS.indexOf(field));
    }

    /** Whether the method gets or puts a value by its object and offset. */
    static boolean isAccess(ResolvedJavaMethod method) {
        return Graal.holder(method) == AccessSubstitutions.class && method.getSignature().getParameterCount(false) > 2;
    }

    /** Null unless the offset is that of an instance field whose kind suits the access. */
    static ImageField fieldAt(long offset, ResolvedJavaMethod access) {
        Signature signature = access.getSignature();
        JavaKind kind = signature.getParameterCount(false) > 3 ? signature.getParameterKind(3)
                : signature.getReturnKind();
        long index = -1 - offset / Long.BYTES;
        ImageField field = offset % Long.BYTES == 0 && index >= 0 && index < FIELDS.size() ? FIELDS.get((int) index)
                : null;
        return field != null && !field.isStatic() && field.kind.getStackKind() == kind.getStackKind() ? field : null;
    }

    /** One of the JDK's own handles, such as a {@code VarHandleInts.FieldInstanceReadWrite}. */
    static ImageObject handleOf(ImageField field, BuildHeap heap) {
        Class<?> type = HostInvoke.named("VarHandle" + field.kind.name() + "s$FieldInstanceReadWrite");
        heap.initialise(type);
        ImageObject handle = heap.newInstance(type, type);
        Map<String, JavaConstant> values = Map.of("fieldOffset", JavaConstant.forLong(offsetOf(field)),
                "receiverType", Literals.mirror(field.holder),
                "fieldType", Literals.mirror(Graal.mirror(field.getType().resolve(field.getDeclaringClass()))));
        ImageField.declaredBy(type.getSuperclass()).stream().filter(part -> values.containsKey(part.getName()))
                .forEach(part -> handle.set(part.index, values.get(part.getName())));
        return handle;
    }

    /** The static method that serves a call on a handle of this class. Null if values would need converting. */
    static ResolvedJavaMethod accessor(Class<?> handle, Link.HandleCall call) {
        return ACCESSORS.computeIfAbsent(List.of(handle, call), key -> {
            for (Class<?> type = handle; type != null; type = type.getSuperclass()) {
                for (ResolvedJavaMethod method : Hierarchy.link(type).getDeclaredMethods()) {
                    if (method.isStatic() && method.getName().equals(call.name) && fits(method.getSignature(), call)) {
                        return method;
                    }
                }
            }
            return null;
        });
    }

    private static boolean fits(Signature signature, Link.HandleCall call) {
        JavaKind result = call.signature.getReturnKind();
        List<JavaKind> given = stackKinds(call.signature.toParameterKinds(true));
        return (result == JavaKind.Void || result == signature.getReturnKind())
                && stackKinds(signature.toParameterKinds(false)).equals(given);
    }

    private static List<JavaKind> stackKinds(JavaKind[] kinds) {
        return Arrays.stream(kinds).map(JavaKind::getStackKind).collect(Collectors.toList());
    }
}
