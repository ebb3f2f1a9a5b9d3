// A container copies its element.
#include <vector>
struct Buf {
    float *p;
    Buf(int n) {
        cudaMalloc(&p, n);
    }
    ~Buf() {
        cudaFree(p);
    }
};
void f() {
    std::vector<Buf> v;
    v.push_back(Buf(4)); // expect-error: owner-passed-by-value
}
