package hotcore;

import java.io.Serializable;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodType;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;
import jdk.internal.org.objectweb.asm.tree.InvokeDynamicInsnNode;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Links {@code invokedynamic} during the build, for the two uses that javac has for it. */
final class CallSites {
    private static final String BUILDER = "java/lang/StringBuilder";
    private static final Type STRING = Type.getType(String.class);
    private static final char ARGUMENT = '\1';
    private static final char CONSTANT = '\2';
    private static final Map<List<Object>, ResolvedJavaMethod> JOINERS = new HashMap<>();

    private CallSites() {}

    static Link link(ResolvedJavaMethod caller, int bci) {
        InvokeDynamicInsnNode site = (InvokeDynamicInsnNode) ClassFiles.instruction(caller, bci);
        String bootstrap = site.bsm.getOwner().replace('/', '.') + "." + site.bsm.getName();
        Deque<Object> constants = new ArrayDeque<>(List.of(site.bsmArgs));
        switch (bootstrap) {
            case "java.lang.invoke.LambdaMetafactory.metafactory":
            case "java.lang.invoke.LambdaMetafactory.altMetafactory":
                return lambda(Graal.holder(caller), site, constants);
            case "java.lang.invoke.StringConcatFactory.makeConcat":
                return join(site, String.valueOf(ARGUMENT).repeat(Type.getArgumentTypes(site.desc).length), constants);
            case "java.lang.invoke.StringConcatFactory.makeConcatWithConstants":
                Stream.of(((String) constants.element()).split("[" + ARGUMENT + CONSTANT + "]"))
                        .forEach(text -> OptionalParts.noteText(caller, text));
                return join(site, (String) constants.remove(), constants);
            default:
                return Link.Failure.outside("invokedynamic through " + bootstrap + " is outside the subset");
        }
    }

    private static Link lambda(Class<?> host, InvokeDynamicInsnNode site, Deque<Object> constants) {
        MethodType factory = HostInvoke.methodType(site.desc, host);
        MethodType erased = methodType(constants.remove(), host);
        Handle body = (Handle) constants.remove();
        MethodType exact = methodType(constants.remove(), host);
        int flags = constants.isEmpty() ? 0 : (int) constants.remove();
        boolean isSerializable = (flags & LambdaMetafactory.FLAG_SERIALIZABLE) != 0;
        Class<?>[] markers = Stream.concat(
                counted(constants, flags & LambdaMetafactory.FLAG_MARKERS).map(marker -> classOf((Type) marker, host)),
                Stream.ofNullable(isSerializable ? Serializable.class : null)).toArray(Class<?>[]::new);
        MethodType[] bridges = counted(constants, flags & LambdaMetafactory.FLAG_BRIDGES)
                .map(bridge -> methodType(bridge, host)).toArray(MethodType[]::new);
        Object target = HostInvoke.handle(host, body.getTag(), classOf(Type.getObjectType(body.getOwner()), host),
                body.getName(), HostInvoke.methodType(body.getDesc(), host));
        Class<?> lambda = HostInvoke.lambdaClass(host, factory, site.name, erased, target, exact, isSerializable,
                markers, bridges);
        Generated.addLambda(lambda, host);
        // As on a JVM, a lambda that captures nothing is one object.
        return factory.parameterCount() == 0 ? new Link.Constant(ImageObject.instance(lambda, null), lambda)
                : Link.Call.direct(Graal.method(lambda, "get$Lambda"));
    }

    /** Takes a count and that many constants, if the flag is set. */
    private static Stream<Object> counted(Deque<Object> constants, int flag) {
        return Stream.generate(constants::remove).limit(flag == 0 ? 0 : (int) constants.remove());
    }

    private static MethodType methodType(Object constant, Class<?> host) {
        return HostInvoke.methodType(((Type) constant).getDescriptor(), host);
    }

    private static Class<?> classOf(Type type, Class<?> host) {
        return HostInvoke.methodType("()" + type.getDescriptor(), host).returnType();
    }

    private static Link join(InvokeDynamicInsnNode site, String recipe, Deque<Object> constants) {
        Type[] parameters = Arrays.stream(Type.getArgumentTypes(site.desc)).map(CallSites::appended)
                .toArray(Type[]::new);
        String descriptor = Type.getMethodDescriptor(STRING, parameters);
        return Link.Call.direct(JOINERS.computeIfAbsent(List.of(descriptor, recipe, List.copyOf(constants)),
                key -> Generated.method("join", descriptor, code -> writeJoin(code, recipe, parameters, constants))));
    }

    /** The parameter of the {@code append} that takes a value of this type. */
    private static Type appended(Type type) {
        switch (type.getSort()) {
            case Type.BYTE:
            case Type.SHORT:
                return Type.INT_TYPE;
            case Type.ARRAY:
            case Type.OBJECT:
                return type.equals(STRING) ? STRING : Type.getType(Object.class);
            default:
                return type;
        }
    }

    private static void writeJoin(MethodVisitor code, String recipe, Type[] parameters, Deque<Object> constants) {
        code.visitTypeInsn(Opcodes.NEW, BUILDER);
        code.visitInsn(Opcodes.DUP);
        code.visitMethodInsn(Opcodes.INVOKESPECIAL, BUILDER, "<init>", "()V", false);
        StringBuilder text = new StringBuilder();
        int next = 0;
        int slot = 0;
        for (char tag : recipe.toCharArray()) {
            if (tag == ARGUMENT) {
                Type parameter = parameters[next++];
                appendText(code, text);
                code.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), slot);
                append(code, parameter);
                slot += parameter.getSize();
            } else {
                text.append(tag == CONSTANT ? constants.remove() : tag);
            }
        }
        appendText(code, text);
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, BUILDER, "toString", Type.getMethodDescriptor(STRING), false);
        code.visitInsn(Opcodes.ARETURN);
    }

    private static void appendText(MethodVisitor code, StringBuilder text) {
        if (text.length() > 0) {
            code.visitLdcInsn(text.toString());
            append(code, STRING);
            text.setLength(0);
        }
    }

    private static void append(MethodVisitor code, Type type) {
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, BUILDER, "append",
                Type.getMethodDescriptor(Type.getObjectType(BUILDER), type), false);
    }
}
