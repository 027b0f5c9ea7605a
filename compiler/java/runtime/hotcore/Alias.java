package hotcore;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks one of {@link Intrinsics} as a way to call the JDK's private static method of that name. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Alias {
    /** The class that has the method. */
    String value();
}
