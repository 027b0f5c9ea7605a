package hotcore;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.MetaAccessProvider;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import jdk.vm.ci.runtime.JVMCI;
import org.graalvm.compiler.api.replacements.SnippetReflectionProvider;
import org.graalvm.compiler.api.runtime.GraalJVMCICompiler;
import org.graalvm.compiler.api.runtime.GraalRuntime;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.StructuredGraph;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.options.OptionValues;
import org.graalvm.compiler.phases.util.Providers;
import org.graalvm.compiler.runtime.RuntimeProvider;

/** The Graal compiler of the JVM that runs the build, and the way between its mirrors and Java's. */
final class Graal {
    private static final GraalRuntime RUNTIME =
            ((GraalJVMCICompiler) JVMCI.getRuntime().getCompiler()).getGraalRuntime();
    private static final SnippetReflectionProvider OBJECTS = RUNTIME.getCapability(SnippetReflectionProvider.class);
    private static final Providers HOST = RUNTIME.getCapability(RuntimeProvider.class).getHostBackend().getProviders();
    private static final Map<List<Object>, ResolvedJavaMethod> METHODS = new HashMap<>();
    private static final Map<ResolvedJavaType, Class<?>> MIRRORS = new IdentityHashMap<>();
    static final OptionValues OPTIONS = RUNTIME.getCapability(OptionValues.class);
    static final MetaAccessProvider META = HOST.getMetaAccess();
    /** For graphs, whose constants are {@link ImageObject}s. */
    static final Providers PROVIDERS = imageProviders();

    private Graal() {}

    private static Providers imageProviders() {
        MetaAccessProvider types = (MetaAccessProvider) Proxy.newProxyInstance(Graal.class.getClassLoader(),
                new Class<?>[] {MetaAccessProvider.class}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("lookupJavaType") && arguments[0] instanceof ImageObject
                                ? type(((ImageObject) arguments[0]).type) : method.invoke(META, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
        ImageConstants constants = new ImageConstants();
        return new Providers(types, HOST.getCodeCache(), constants, constants, HOST.getForeignCalls(), new NoLowering(),
                HOST.getReplacements(), HOST.getStampProvider());
    }

    static ResolvedJavaType type(Class<?> type) {
        return META.lookupJavaType(type);
    }

    static Class<?> mirror(ResolvedJavaType type) {
        return MIRRORS.computeIfAbsent(type,
                key -> (Class<?>) hostObject(HOST.getConstantReflection().asJavaClass(key)));
    }

    static Class<?> holder(ResolvedJavaMethod method) {
        return mirror(method.getDeclaringClass());
    }

    /** What a constant of a class file is in the JVM that runs the build. */
    static Object hostObject(JavaConstant constant) {
        return OBJECTS.asObject(Object.class, constant);
    }

    /** The method that a direct handle calls. */
    static ResolvedJavaMethod methodOf(MethodHandle handle) {
        return HOST.getConstantReflection().getMethodHandleAccess()
                .resolveLinkToTarget(OBJECTS.forObject(HostInvoke.memberOf(handle)));
    }

    /** The object that a node stands for, or null if it is no constant object. */
    static ImageObject object(ValueNode node) {
        return ImageObject.of(node.asJavaConstant());
    }

    static ConstantNode constant(JavaConstant value, StructuredGraph graph) {
        return ConstantNode.forConstant(value, PROVIDERS.getMetaAccess(), graph);
    }

    /** The method of this name that {@code holder} declares. It must not be overloaded. */
    static ResolvedJavaMethod method(Class<?> holder, String name) {
        return METHODS.computeIfAbsent(List.of(holder, name), key -> Arrays.stream(type(holder).getDeclaredMethods())
                .filter(method -> method.getName().equals(name)).findAny().orElseThrow());
    }

    /** Such as {@code App.fib}. */
    static String nameOf(ResolvedJavaMethod method) {
        return Generated.nameOf(holder(method)) + "." + method.getName();
    }

    static boolean isJdk(Class<?> type) {
        return type.getModule().isNamed();
    }

    static boolean isJdk(ResolvedJavaMethod method) {
        return isJdk(holder(method));
    }

    /** Whether the class is one of this package's, which stand in for the JDK's. */
    static boolean isOurs(Class<?> type) {
        return type.getClassLoader() == Graal.class.getClassLoader() && !isJdk(type);
    }

    static boolean isOurs(ResolvedJavaMethod method) {
        return isOurs(holder(method));
    }

    static boolean isOwn(ResolvedJavaMethod method) {
        return ClassPath.isOwn(holder(method));
    }

    static boolean isOfThrowable(ResolvedJavaMethod method) {
        return Throwable.class.isAssignableFrom(holder(method));
    }

    /** Whether a JVM would have no frame for the method, or none that it shows. */
    static boolean isUnseen(ResolvedJavaMethod method) {
        return isOurs(method) || Generated.is(holder(method));
    }

    /** A frame as a stack trace shows it: {@code App.fib(App.java:3)}. */
    static String frame(ResolvedJavaMethod method, int bci) {
        StackTraceElement place = method.asStackTraceElement(Math.max(bci, 0));
        return new StackTraceElement(null, place.getModuleName(), null, place.getClassName(), place.getMethodName(),
                place.getFileName(), place.getLineNumber()).toString();
    }
}
