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
    Buf(Buf &&o) noexcept : p(o.p) {
        o.p = nullptr;
    }
};
void f() {
    std::vector<Buf> v;
    v.push_back(Buf(4));
}
