package hotcore;

import java.util.Collection;
import java.util.Objects;
import java.util.function.Predicate;

/** Holds for what is in a collection, or for what is not. */
final class Membership implements Predicate<Object> {
    private final Collection<?> members;
    private final boolean isWanted;

    Membership(Collection<?> members, boolean isWanted) {
        this.members = Objects.requireNonNull(members);
        this.isWanted = isWanted;
    }

    @Override
    public boolean test(Object element) {
        return members.contains(element) == isWanted;
    }
}
