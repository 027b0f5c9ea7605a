package hotcore;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** The private parts of the JDK's {@code java.lang.invoke}, which link call sites and run none of their code. */
final class HostInvoke {
    private static final Class<?> FACTORY = named("InnerClassLambdaMetafactory");
    private static final Method LINK_HANDLE = method(named("MethodHandleNatives"), "linkMethodHandleConstant");
    private static final Method MEMBER = method(MethodHandle.class, "internalMemberName");
    private static final Method VALIDATE = method(FACTORY.getSuperclass(), "validateMetafactoryArgs");
    private static final Method SPIN = method(FACTORY, "spinInnerClass");

    private HostInvoke() {}

    static MethodType methodType(String descriptor, Class<?> caller) {
        try {
            return MethodType.fromMethodDescriptorString(descriptor, caller.getClassLoader());
        } catch (TypeNotPresentException missing) {
            throw new NoClassDefFoundError(missing.typeName());
        }
    }

    /** Resolves a method handle as a constant of {@code caller}. */
    static MethodHandle handle(Class<?> caller, int kind, Class<?> holder, String name, MethodType type) {
        return (MethodHandle) call(() -> LINK_HANDLE.invoke(null, caller, kind, holder, name, type));
    }

    static Object memberOf(MethodHandle handle) {
        return call(() -> MEMBER.invoke(handle));
    }

    /** The class that a JVM would make for a lambda. The arguments are those of the JDK's factory. */
    static Class<?> lambdaClass(Class<?> caller, Object... arguments) {
        return (Class<?>) call(() -> {
            Constructor<Lookup> lookup = Lookup.class.getDeclaredConstructor(Class.class);
            Constructor<?> constructor = FACTORY.getDeclaredConstructors()[0];
            lookup.setAccessible(true);
            constructor.setAccessible(true);
            Object[] all = new Object[arguments.length + 1];
            all[0] = lookup.newInstance(caller);
            System.arraycopy(arguments, 0, all, 1, arguments.length);
            Object factory = constructor.newInstance(all);
            VALIDATE.invoke(factory);
            return SPIN.invoke(factory);
        });
    }

    private interface Reflective {
        Object run() throws ReflectiveOperationException;
    }

    private static Object call(Reflective action) {
        try {
            return action.run();
        } catch (InvocationTargetException thrown) {
            Throwable cause = thrown.getCause();
            throw cause instanceof LinkageError ? (LinkageError) cause : new BootstrapMethodError(cause.toString());
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    static Class<?> named(String simpleName) {
        return JdkClasses.named("java.lang.invoke." + simpleName);
    }

    private static Method method(Class<?> holder, String name) {
        Method found = Arrays.stream(holder.getDeclaredMethods()).filter(method -> method.getName().equals(name))
                .findAny().orElseThrow();
        found.setAccessible(true);
        return found;
    }
}
