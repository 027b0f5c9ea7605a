package hotcore;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.nodes.ValueNode;

/** Puts the resources that code asks for with a constant class and name into the image. */
final class Resources {
    private static final ResolvedJavaMethod GET = Graal.method(ResourceSubstitutions.class, "getResourceAsStream");
    private static final ResolvedJavaMethod OPEN = Graal.method(ResourceSubstitutions.class, "open");
    private static final Map<List<Object>, JavaConstant> CONTENTS = new HashMap<>();

    private Resources() {}

    /** Puts another call in place of this one, or a failure. Returns whether it did. */
    static boolean expand(Parser parser, ResolvedJavaMethod target, ValueNode[] arguments) {
        if (!target.equals(GET)) {
            return false;
        }
        ImageObject mirror = Graal.object(arguments[0]);
        ImageObject name = Graal.object(arguments[1]);
        if (mirror == null || name == null) {
            parser.fail(Link.Failure.outside("java.lang.Class.getResourceAsStream is outside the subset, "
                    + "unless the class and the name are constants"));
            return true;
        }
        JavaConstant bytes = CONTENTS.computeIfAbsent(List.of(mirror, name),
                key -> HostObjects.constant(read(mirror.mirrored, Literals.text(name))));
        parser.call(Link.Call.direct(OPEN), new ValueNode[] {parser.constant(bytes)});
        return true;
    }

    /** Null if there is none. */
    static byte[] read(Class<?> type, String name) {
        String folder = type.getPackageName().isEmpty() ? "/" : "/" + type.getPackageName().replace('.', '/') + "/";
        String path = name.startsWith("/") ? name : folder + name;
        return type.getClassLoader() instanceof ClassPath ? ((ClassPath) type.getClassLoader()).read(path.substring(1))
                : JdkData.resource(type.getModule().getName(), path);
    }
}
