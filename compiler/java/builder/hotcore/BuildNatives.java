package hotcore;

import java.lang.reflect.Method;
import java.util.Arrays;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** One call of a native method from an initialiser. Only those whose result is the same on every run can finish. */
final class BuildNatives {
    private static final JavaConstant VOID = JavaConstant.NULL_POINTER;
    private static final int HASH_MASK = Integer.MAX_VALUE;

    private static int lastHash = 0x1d87_2b41;

    private final BuildHeap heap;
    private final Class<?> caller;
    /** By stack slot. */
    private final long[] bits;
    private final ImageObject[] references;

    BuildNatives(BuildHeap heap, Class<?> caller, long[] bits, ImageObject[] references) {
        this.heap = heap;
        this.caller = caller;
        this.bits = bits;
        this.references = references;
    }

    static boolean has(ResolvedJavaMethod method) {
        return method.isNative() || Bindings.isSupplied(method) || isOnHost(method) || OptionalParts.isLate(method)
                || method.equals(Graal.method(StringSubstitutions.class, "intern"));
    }

    static boolean isOnHost(ResolvedJavaMethod method) {
        return Graal.isOurs(method) && method.getAnnotation(OnHost.class) != null;
    }

    JavaConstant run(ResolvedJavaMethod method) {
        if (Variables.isAccess(method)) {
            return accessField(method);
        } else if (isOnHost(method) || Graal.holder(method) == StrictMath.class) {
            return callOnHost(method);
        }
        switch (Graal.nameOf(method)) {
            case "java.lang.Object.getClass": return Literals.mirror(object(0).type);
            case "java.lang.Object.clone": return heap.duplicate(object(0), caller);
            case "java.lang.Object.hashCode":
            case "java.lang.System.identityHashCode": return JavaConstant.forInt(hashOf(references[0]));
            case "java.lang.System.arraycopy":
                heap.copy(references[0], (int) bits[1], references[2], (int) bits[3], (int) bits[4]);
                return VOID;
            case "java.lang.Class.isInstance":
                return JavaConstant.forBoolean(references[1] != null && type(0).isAssignableFrom(references[1].type));
            case "java.lang.Class.isAssignableFrom": return JavaConstant.forBoolean(type(0).isAssignableFrom(type(1)));
            case "java.lang.reflect.Array.newArray": return newArray();
            case "java.lang.Throwable.fillInStackTrace":
                return allowedIf(heap.subject() == Prototypes.class, object(0), "it makes an exception");
            case "hotcore.StringSubstitutions.intern":
                // Only the program could tell whether the result is its own argument.
                return allowedIf(Graal.isJdk(caller) || Literals.isInterned(object(0)),
                        Literals.string(Literals.text(object(0))), "it interns a string");
            case "hotcore.Machine.takeCleared": return JavaConstant.NULL_POINTER;
            case "hotcore.Machine.newInstance":
                heap.initialise(type(0));
                return heap.newInstance(type(0), caller);
            case "hotcore.Intrinsics.initialise":
                heap.initialise(type(0));
                return VOID;
            case "hotcore.Intrinsics.fieldOffset": return JavaConstant.forLong(Variables.offsetOf(field()));
            case "hotcore.Intrinsics.fieldHandle": return Variables.handleOf(field(), heap);
            case "hotcore.Intrinsics.sqrt": return real(Math.sqrt(Arithmetic.real(bits[0])));
            case "java.lang.Math.fma":
                return bits.length > 3
                        ? real(Math.fma(Arithmetic.real(bits[0]), Arithmetic.real(bits[2]), Arithmetic.real(bits[4])))
                        : JavaConstant.forLong(Arithmetic.bits(Math.fma(Arithmetic.single(bits[0]),
                                Arithmetic.single(bits[1]), Arithmetic.single(bits[2]))));
            case "hotcore.Intrinsics.abs":
                return JavaConstant.forLong(bits[0] & (bits.length == 1 ? Integer.MAX_VALUE : Long.MAX_VALUE));
            case "hotcore.Intrinsics.bits":
            case "hotcore.Intrinsics.fromBits": return JavaConstant.forLong(bits[0]);
            default: throw new Isolation.Abandoned("it calls " + Graal.nameOf(method));
        }
    }

    private ImageObject object(int slot) {
        return BuildHeap.nonNull(references[slot]);
    }

    private Class<?> type(int slot) {
        return object(slot).mirrored;
    }

    private ImageField field() {
        try {
            return ImageField.named(type(0), Literals.text(object(1)));
        } catch (NoSuchFieldError missing) {
            throw new Isolation.Abandoned(missing.getMessage());
        }
    }

    private static JavaConstant real(double value) {
        return JavaConstant.forLong(Arithmetic.bits(value));
    }

    private static JavaConstant allowedIf(boolean isAllowed, JavaConstant result, String reason) {
        if (!isAllowed) {
            throw new Isolation.Abandoned(reason);
        }
        return result;
    }

    /** Any numbers will do, so these are the same in every build. They come from Marsaglia's xorshift. */
    private static int hashOf(ImageObject object) {
        while (object != null && object.hash == 0) {
            lastHash ^= lastHash << 13;
            lastHash ^= lastHash >>> 17;
            lastHash ^= lastHash << 5;
            object.hash = lastHash & HASH_MASK;
        }
        return object == null ? 0 : object.hash;
    }

    private JavaConstant newArray() {
        try {
            return heap.newArray(BuildHeap.arrayOf(type(0)), bits[1]);
        } catch (IllegalArgumentException impossible) {
            throw new Isolation.Abandoned("it asks for an array that cannot be");
        }
    }

    /** The slots hold an {@code Unsafe}, an object, an offset in two, and any value to store. */
    private JavaConstant accessField(ResolvedJavaMethod method) {
        ImageField field = Variables.fieldAt(bits[2], method);
        allowedIf(field != null && field.holder.isAssignableFrom(object(1).type), VOID, "it misuses Unsafe");
        if (bits.length == 4) {
            return heap.load(object(1), field);
        }
        heap.store(object(1), field, bits[4], references[4]);
        return VOID;
    }

    private JavaConstant callOnHost(ResolvedJavaMethod method) {
        Method host = Arrays.stream(Graal.holder(method).getDeclaredMethods())
                .filter(candidate -> candidate.getName().equals(method.getName())).findAny().orElseThrow();
        JavaKind[] kinds = method.getSignature().toParameterKinds(false);
        Object[] arguments = new Object[kinds.length];
        for (int at = 0, slot = 0; at < kinds.length; slot += kinds[at++].getSlotCount()) {
            arguments[at] = hostValue(kinds[at], slot);
        }
        Object result;
        try {
            host.setAccessible(Graal.isOurs(method));
            result = host.invoke(null, arguments);
        } catch (ReflectiveOperationException failure) {
            throw new Isolation.Abandoned(Graal.nameOf(method) + " failed: " + failure.getCause());
        }
        return result instanceof Double && host.getReturnType() == double.class ? real((double) result)
                : result == null || host.getReturnType().isPrimitive() ? HostObjects.constant(result)
                : new HostObjects(heap.subject(), heap::initialise).copy(result);
    }

    private Object hostValue(JavaKind kind, int slot) {
        switch (kind) {
            case Int: return (int) bits[slot];
            case Double: return Arithmetic.real(bits[slot]);
            default: return object(slot).mirrored != null ? type(slot) : Literals.text(object(slot));
        }
    }
}
