package hotcore;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static member of a class whose name ends in {@code Substitutions}, as standing in for one of the JDK's.
 *
 * <p>A method replaces the one of its own name and parameters, with any receiver first. {@code Object}
 * stands for a class that cannot be named here. A {@code native} one binds the original to the machine's
 * native of that name. A field, which may be of a nested class, replaces the static field of its name.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.FIELD})
@interface Substitute {
    /** The classes whose member is replaced. */
    String[] value();

    /** The names of the methods, if they differ from this one's. They may be {@code <init>} and {@code <clinit>}. */
    String[] method() default {};

    /** If any classes are named, only their calls are changed. */
    String[] within() default {};
}
