package hotcore;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.tree.AbstractInsnNode;
import jdk.internal.org.objectweb.asm.tree.ClassNode;
import jdk.internal.org.objectweb.asm.tree.MethodNode;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.bytecode.BytecodeStream;

/** Class files as they were written, for what JVMCI does not tell without running their code. */
final class ClassFiles {
    private static final Map<Class<?>, ClassNode> PARSED = new HashMap<>();

    private ClassFiles() {}

    static ClassNode of(Class<?> type) {
        return PARSED.computeIfAbsent(type, key -> parse(bytes(type), 0));
    }

    static ClassNode parse(byte[] bytes, int flags) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, flags | ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        return node;
    }

    static byte[] bytes(Class<?> type) {
        String file = ClassPath.fileOf(type.getName());
        if (type.getClassLoader() instanceof ClassPath) {
            return ((ClassPath) type.getClassLoader()).read(file);
        }
        try (InputStream in = type.getResourceAsStream("/" + file)) {
            return in.readAllBytes();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The instruction that starts at {@code bci}. */
    static AbstractInsnNode instruction(ResolvedJavaMethod method, int bci) {
        int earlier = 0;
        for (BytecodeStream stream = new BytecodeStream(Linker.of(method).code); stream.currentBCI() < bci;
                stream.next()) {
            earlier++;
        }
        String descriptor = method.getSignature().toMethodDescriptor();
        MethodNode node = of(Graal.holder(method)).methods.stream()
                .filter(it -> it.name.equals(method.getName()) && it.desc.equals(descriptor)).findAny().orElseThrow();
        return Arrays.stream(node.instructions.toArray()).filter(it -> it.getOpcode() >= 0).skip(earlier)
                .findFirst().orElseThrow();
    }
}
