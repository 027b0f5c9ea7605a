package hotcore;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.nodes.ValueNode;

/** Makes the atomic field updaters that code asks for with constants. Each has plain accesses to its field. */
final class Updaters {
    private static final Map<ImageField, ImageObject> MADE = new HashMap<>();

    private Updaters() {}

    /** Puts an updater in place of a call of {@link UpdaterSubstitutions}, or a failure. Returns whether it did. */
    static boolean expand(Parser parser, ResolvedJavaMethod target, ValueNode[] arguments) {
        if (Graal.holder(target) != UpdaterSubstitutions.class || !target.getName().startsWith("of")) {
            return false;
        }
        ImageObject[] given = Arrays.stream(arguments).map(Graal::object).toArray(ImageObject[]::new);
        if (Arrays.stream(given).anyMatch(Objects::isNull)) {
            parser.fail(Link.Failure.outside("a field updater is outside the subset, unless constants name its field"));
            return true;
        }
        Class<?> holder = given[0].mirrored;
        String name = Literals.text(given[given.length - 1]);
        Class<?> type = given.length > 2 ? given[1].mirrored
                : target.getName().equals("ofInt") ? int.class : long.class;
        ImageField field = ImageField.declaredBy(holder).stream()
                .filter(it -> it.getName().equals(name) && !it.isStatic() && Modifier.isVolatile(it.getModifiers())
                        && it.getType().getName().equals(Hierarchy.descriptor(type)))
                .findAny().orElse(null);
        if (field == null || given.length > 2 && type.isPrimitive()) {
            parser.fail(Link.Failure.outside(holder.getName() + " has no such volatile field as " + name));
        } else {
            parser.addPush(JavaKind.Object, parser.constant(MADE.computeIfAbsent(field, key -> make(field, type))));
        }
        return true;
    }

    private static ImageObject make(ImageField field, Class<?> type) {
        Class<?> template = type == int.class ? IntUpdater.class
                : type == long.class ? LongUpdater.class : ReferenceUpdater.class;
        Class<?> copy = Generated.copy(template, field.holder.getName() + "$" + field.getName(),
                new Link.Access(field, false));
        Bindings.addAlias(Graal.method(copy, "store"), new Link.Access(field, true));
        ImageObject updater = ImageObject.instance(copy, null);
        updater.set(ImageField.named(copy, "holder").index, Literals.mirror(field.holder));
        if (!type.isPrimitive()) {
            updater.set(ImageField.named(copy, "type").index, Literals.mirror(type));
        }
        return updater;
    }
}
