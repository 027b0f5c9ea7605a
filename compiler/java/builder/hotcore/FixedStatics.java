package hotcore;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.tree.AbstractInsnNode;
import jdk.internal.org.objectweb.asm.tree.ClassNode;
import jdk.internal.org.objectweb.asm.tree.FieldInsnNode;
import jdk.internal.org.objectweb.asm.tree.MethodNode;

/** Finds the static fields that keep the value which their class's initialiser gives them. Rust cannot set any. */
final class FixedStatics {
    /** By package, the names of the static fields that its code sets, other than in their class's initialiser. */
    private static final Map<String, Set<String>> CHANGED = new HashMap<>();

    private FixedStatics() {}

    /** Whether the field is final, or is the program's and no code that can reach it sets it. */
    static boolean has(ImageField field) {
        if (field.isFinal() || field.isPublic() || field.isProtected() || field.isVolatile()
                || !ClassPath.isOwn(field.holder)) {
            return field.isFinal();
        }
        ClassPath path = (ClassPath) field.holder.getClassLoader();
        return !CHANGED.computeIfAbsent(field.holder.getPackageName(), name -> changedIn(path, name))
                .contains(field.getName());
    }

    private static Set<String> changedIn(ClassPath path, String packageName) {
        Set<String> changed = new HashSet<>();
        path.classesIn(packageName).forEach(type -> {
            for (MethodNode method : type.methods) {
                for (AbstractInsnNode instruction : method.instructions.toArray()) {
                    if (instruction.getOpcode() == Opcodes.PUTSTATIC
                            && !initialises(type, method, (FieldInsnNode) instruction)) {
                        changed.add(((FieldInsnNode) instruction).name);
                    }
                }
            }
        });
        return changed;
    }

    /** A store may name a field by a class that only inherits it. */
    private static boolean initialises(ClassNode type, MethodNode method, FieldInsnNode store) {
        return method.name.equals("<clinit>") && store.owner.equals(type.name) && type.fields.stream()
                .anyMatch(field -> field.name.equals(store.name) && field.desc.equals(store.desc));
    }
}
