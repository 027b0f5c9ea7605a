package hotcore;

import java.util.Arrays;
import java.util.Map;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.MetaAccessProvider;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import jdk.vm.ci.runtime.JVMCI;
import org.graalvm.compiler.api.replacements.SnippetReflectionProvider;
import org.graalvm.compiler.api.runtime.GraalJVMCICompiler;
import org.graalvm.compiler.api.runtime.GraalRuntime;
import org.graalvm.compiler.core.common.spi.ConstantFieldProvider;
import org.graalvm.compiler.nodes.ConstantNode;
import org.graalvm.compiler.nodes.StructuredGraph;
import org.graalvm.compiler.options.OptionValues;
import org.graalvm.compiler.phases.util.Providers;
import org.graalvm.compiler.runtime.RuntimeProvider;

/** The Graal compiler of the JVM that runs the build, and the way between its mirrors and Java's. */
final class Graal {
    private static final GraalRuntime RUNTIME =
            ((GraalJVMCICompiler) JVMCI.getRuntime().getCompiler()).getGraalRuntime();
    private static final SnippetReflectionProvider OBJECTS = RUNTIME.getCapability(SnippetReflectionProvider.class);
    static final OptionValues OPTIONS = RUNTIME.getCapability(OptionValues.class);
    static final Providers PROVIDERS = RUNTIME.getCapability(RuntimeProvider.class).getHostBackend().getProviders()
            .copyWith(new StaticFinals());
    static final MetaAccessProvider META = PROVIDERS.getMetaAccess();

    /** Folds static finals alone: any other field may differ when the image runs. */
    private static final class StaticFinals implements ConstantFieldProvider {
        /** What this JVM took from its byte order and its clock. An image is big-endian. */
        private static final Map<String, Integer> OF_THE_IMAGE = Map.of(
                "java.lang.StringUTF16.HI_BYTE_SHIFT", 8,
                "java.lang.StringUTF16.LO_BYTE_SHIFT", 0,
                "java.util.ImmutableCollections.SALT", 0);

        @Override
        public <T> T readConstantField(ResolvedJavaField field, ConstantFieldTool<T> tool) {
            if (!field.isStatic() || !field.isFinal()) {
                return null;
            }
            Integer fixed = OF_THE_IMAGE.get(field.format("%H.%n"));
            return tool.foldConstant(fixed == null ? tool.readValue() : JavaConstant.forInt(fixed));
        }
    }

    private Graal() {}

    static Class<?> mirror(ResolvedJavaType type) {
        return (Class<?>) object(PROVIDERS.getConstantReflection().asJavaClass(type));
    }

    static Object object(JavaConstant constant) {
        return constant.isNull() ? null : OBJECTS.asObject(Object.class, constant);
    }

    /** The object that a constant node stands for: null for a number, and a klass's mirror. */
    static Object object(ConstantNode node) {
        JavaConstant constant = node.asJavaConstant();
        if (constant == null) {
            return mirror(PROVIDERS.getConstantReflection().asJavaType(node.getValue()));
        }
        return constant.getJavaKind().isObject() ? object(constant) : null;
    }

    static ConstantNode constant(Object object, StructuredGraph graph) {
        return ConstantNode.forConstant(OBJECTS.forObject(object), META, graph);
    }

    /** The method of this name that {@code holder} declares. It must not be overloaded. */
    static ResolvedJavaMethod method(Class<?> holder, String name) {
        return Arrays.stream(META.lookupJavaType(holder).getDeclaredMethods())
                .filter(method -> method.getName().equals(name)).findAny().orElseThrow();
    }

    static boolean isJdk(ResolvedJavaMethod method) {
        return mirror(method.getDeclaringClass()).getModule().isNamed();
    }

    /** Whether the method is one of this package's, which stand in for the JDK's. */
    static boolean isOurs(ResolvedJavaMethod method) {
        return method.getDeclaringClass().getName().startsWith("Lhotcore/");
    }

    static boolean isOfThrowable(ResolvedJavaMethod method) {
        return Throwable.class.isAssignableFrom(mirror(method.getDeclaringClass()));
    }

    /** A frame as a stack trace shows it: {@code App.fib(App.java:3)}. */
    static String frame(ResolvedJavaMethod method, int bci) {
        StackTraceElement place = method.asStackTraceElement(Math.max(bci, 0));
        return new StackTraceElement(place.getClassName(), place.getMethodName(), place.getFileName(),
                place.getLineNumber()).toString();
    }
}
