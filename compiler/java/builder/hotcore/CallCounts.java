package hotcore;

import java.util.HashMap;
import java.util.Map;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.tree.AbstractInsnNode;
import jdk.internal.org.objectweb.asm.tree.InvokeDynamicInsnNode;
import jdk.internal.org.objectweb.asm.tree.MethodInsnNode;
import jdk.internal.org.objectweb.asm.tree.MethodNode;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** How many places in the program call each of its methods, and so what inlining one adds to the code. */
final class CallCounts {
    /** By a method's class, name and descriptor, as the call names them. Null until it is needed. */
    private static Map<String, Integer> counts;

    private CallCounts() {}

    /** A guess. Rust counts as a caller of what may be an entry, and a method that no call names may have many. */
    static int of(ResolvedJavaMethod method) {
        Class<?> holder = Graal.holder(method);
        if (counts == null) {
            counts = new HashMap<>();
            ((ClassPath) holder.getClassLoader()).ownClasses()
                    .forEach(type -> type.methods.forEach(CallCounts::addCalls));
        }
        int count = counts.getOrDefault(key(holder.getName().replace('.', '/'), method.getName(),
                method.getSignature().toMethodDescriptor()), 0);
        return count == 0 ? 2 : count + (method.isPublic() && method.isStatic() ? 1 : 0);
    }

    private static void addCalls(MethodNode caller) {
        for (AbstractInsnNode instruction : caller.instructions.toArray()) {
            if (instruction instanceof MethodInsnNode) {
                MethodInsnNode call = (MethodInsnNode) instruction;
                counts.merge(key(call.owner, call.name, call.desc), 1, Integer::sum);
            } else if (instruction instanceof InvokeDynamicInsnNode) {
                for (Object argument : ((InvokeDynamicInsnNode) instruction).bsmArgs) {
                    if (argument instanceof Handle) {
                        Handle body = (Handle) argument;
                        counts.merge(key(body.getOwner(), body.getName(), body.getDesc()), 1, Integer::sum);
                    }
                }
            }
        }
    }

    private static String key(String holder, String name, String descriptor) {
        return holder + "." + name + descriptor;
    }
}
