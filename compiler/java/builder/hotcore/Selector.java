package hotcore;

import java.util.LinkedHashMap;
import java.util.Map;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** An instance method, as called on one static type. It reaches nothing until that type has objects. */
final class Selector {
    final ResolvedJavaMethod method;
    final Class<?> receiver;
    /** Whether the call runs this very method, even if the receiver overrides it. */
    final boolean isBound;
    /** What runs for each class that has objects. */
    final Map<Class<?>, ResolvedJavaMethod> targets = new LinkedHashMap<>();
    /** A call of it: the program's own, if there is one. */
    Trail trail;

    Selector(ResolvedJavaMethod method, Class<?> receiver, boolean isBound) {
        this.method = method;
        this.receiver = receiver;
        this.isBound = isBound;
    }

    /** Notes that {@code type}, which is a receiver, has objects. Returns what they run. */
    ResolvedJavaMethod add(Class<?> type) {
        return targets.computeIfAbsent(type,
                key -> isBound ? Hierarchy.runnable(method) : Hierarchy.target(type, method));
    }

    /** The target that all receivers share, or null. */
    ResolvedJavaMethod soleTarget() {
        ResolvedJavaMethod first = targets.values().stream().findFirst().orElse(null);
        return targets.values().stream().allMatch(target -> target.equals(first)) ? first : null;
    }
}
