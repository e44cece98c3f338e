package rest

import "sync"

// Memo holds a value that takes requests to learn. A failure is not remembered.
// The zero value is ready, and it is safe for concurrent use.
type Memo[T any] struct {
	mutex sync.Mutex
	value T
	known bool
}

// Get returns the value, calling learn if it is not known.
func (m *Memo[T]) Get(learn func() (T, error)) (value T, err error) {
	err = m.Use(learn, func(known T) error {
		value = known
		return nil
	})
	return value, err
}

// Use gives use sole access to the value, calling learn if it is not known. If use fails,
// the value may be what is wrong, so it is forgotten.
func (m *Memo[T]) Use(learn func() (T, error), use func(T) error) (err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !m.known {
		if m.value, err = learn(); err != nil {
			return err
		}
	}
	err = use(m.value)
	m.known = err == nil
	return err
}

// Peek returns the value if it is known, and otherwise the zero value.
func (m *Memo[T]) Peek() (value T) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.known {
		return m.value
	}
	return value
}

// Forget makes the next call learn the value again.
func (m *Memo[T]) Forget() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.known = false
}
