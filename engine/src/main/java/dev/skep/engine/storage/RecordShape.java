package dev.skep.engine.storage;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The components of a record class, and the means to take a record apart and to make one. */
final class RecordShape {
    private static final Map<Class<?>, RecordShape> SHAPES = new ConcurrentHashMap<>();

    final List<String> names = new ArrayList<>();
    final List<Type> types = new ArrayList<>();
    private final List<Method> accessors = new ArrayList<>();
    private final @Nullable Object[] absent;
    private final Constructor<?> constructor;

    private RecordShape(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] classes = new Class<?>[components.length];
        absent = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            names.add(components[i].getName());
            types.add(components[i].getGenericType());
            accessors.add(components[i].getAccessor());
            accessors.get(i).setAccessible(true);
            classes[i] = components[i].getType();
            absent[i] = Array.get(Array.newInstance(classes[i], 1), 0);
        }
        try {
            constructor = type.getDeclaredConstructor(classes);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
        constructor.setAccessible(true);
    }

    static RecordShape of(Class<?> type) {
        return SHAPES.computeIfAbsent(type, RecordShape::new);
    }

    @Nullable
    Object get(Record record, int component) {
        try {
            return accessors.get(component).invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A new array of what each component is if a file leaves it out: null, zero or false. */
    @Nullable
    Object[] absentComponents() {
        return absent.clone();
    }

    /** @throws IOException if the record's constructor refuses these components */
    Object create(@Nullable Object[] components) throws IOException {
        try {
            return constructor.newInstance(components);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new IOException("a member is missing or wrong: " + e.getCause(), e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
