package hotcore;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/** An instance method, as called on one static type. It reaches nothing until that type has objects. */
final class Selector {
    final ResolvedJavaMethod method;
    final Class<?> receiver;
    /** Whether the call runs this very method, even if the receiver overrides it. */
    final boolean isBound;
    /** The first call of it that was found. */
    final Trail trail;
    /** What runs for each class that has objects. */
    final Map<Class<?>, ResolvedJavaMethod> targets = new LinkedHashMap<>();

    Selector(ResolvedJavaMethod method, Class<?> receiver, boolean isBound, Trail trail) {
        this.method = method;
        this.receiver = receiver;
        this.isBound = isBound;
        this.trail = trail;
    }

    /** Notes that {@code type} has objects. Returns what they run, or null if they are no receivers. */
    ResolvedJavaMethod add(Class<?> type) {
        if (!receiver.isAssignableFrom(type)) {
            return null;
        }
        ResolvedJavaType exact = Graal.META.lookupJavaType(type.isArray() ? Object.class : type);
        ResolvedJavaMethod found = isBound ? method : exact.resolveConcreteMethod(method, method.getDeclaringClass());
        if (found == null) {
            throw trail.refuse(type.getName() + " does not implement " + method.format("%H.%n"));
        }
        targets.put(type, Bindings.resolve(found));
        return targets.get(type);
    }

    /** The target that all receivers share, or null. */
    ResolvedJavaMethod soleTarget() {
        Set<ResolvedJavaMethod> distinct = new HashSet<>(targets.values());
        return distinct.size() == 1 ? distinct.iterator().next() : null;
    }
}
